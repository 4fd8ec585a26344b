# Replacing an output file: its permissions, its durability, and signals in between.
# shellcheck disable=SC2016  # inner shells expand their own arguments
load common

setup_file() {
    "${CC:-cc}" -std=c23 -D_GNU_SOURCE -U_FORTIFY_SOURCE -shared -fPIC \
        -o "$BATS_FILE_TMPDIR/fault.so" "$ROOT/tests/fault.c"
}

setup() {
    mkdir "$BATS_TEST_TMPDIR/work" && cd "$BATS_TEST_TMPDIR/work" || return
    mkIdentityMatrix -q S 3
    FAULTY=(env "LD_PRELOAD=$BATS_FILE_TMPDIR/fault.so")
}

require_acls() {
    { touch ../probe && setfacl -m u:1:r ../probe; } || skip "no ACLs here"
}

require_root() {
    [ "$(id -u)" = 0 ] || skip "not root"
}

# get_acl FILE: on one line.
get_acl() {
    getfacl --omit-header --numeric --no-effective "$1" | xargs
}

# replace_as_user FILE: as user 4001, whose only group is 4001.
replace_as_user() {
    cp "$BUILD/bin/calcMatrix" . && chmod 777 . calcMatrix
    setpriv --reuid 4001 --regid 4001 --clear-groups ./calcMatrix add "$1" 1 -o "$1"
}

# bats test_tags=sanitize
@test "a replaced file keeps its ACL and extended attributes" {
    require_acls
    chmod 600 S
    setfacl -m u:1:rw,g:2:r S
    setfattr -n user.origin -v 'run 7' S
    setfattr -n user.empty S
    for command in 'calcMatrix add S 1 -o S' 'run_mpi 2 prr S S S' 'getMatrix -q -o S S'; do
        cp S old
        $command
        run -1 cmp -s S old
        assert_equal "$(get_acl S)" "user::rw- user:1:rw- group::--- group:2:r-- mask::rw- other::---"
        assert_equal "$(getfattr -d S)" $'# file: S\nuser.empty=""\nuser.origin="run 7"'
    done
}

@test "a directory's default ACL applies to a new file, but not to a replaced one" {
    require_acls
    chmod 640 S
    setfacl -d -m u:1:rw .
    calcMatrix add S 1 -o S
    assert_equal "$(get_acl S)" "user::rw- group::r-- other::---"
    calcMatrix add S 1 -o new
    [[ $(get_acl new) == *user:1:rw-* ]]
}

@test "a replaced file keeps its owner and group" {
    require_root
    chown 4002:4003 S
    calcMatrix add S 1 -o S
    assert_equal "$(stat -c %u:%g S)" 4002:4003
}

# bats test_tags=sanitize
@test "nobody gains access when the group cannot be kept" {
    require_root
    require_acls
    for modes in 676:666 606:600 646:644; do
        chown 4002:4003 S && chmod "${modes%:*}" S
        replace_as_user S
        assert_equal "$(stat -c '%g %a' S)" "4001 ${modes#*:}"
    done
    chown 4002:4003 S
    setfacl --set u::rw,u:4001:rw,g::rw,g:4004:r,o::rw S
    replace_as_user S
    assert_equal "$(get_acl S)" \
        "user::rw- user:4001:rw- group::r-- group:4004:r-- mask::rw- other::r--"
}

@test "an ACL that cannot be preserved is an error, and the old file stays" {
    require_acls
    unshare --map-root-user true || skip "no user namespaces here"
    setfacl -m u:4001:r S
    cp S old
    # User 4001 has no ID in the namespace.
    assert_fails 1 "S: cannot preserve" unshare --map-root-user calcMatrix add S 1 -o S
    cmp old S
}

@test "permissions that are narrowed during a run stay narrow" {
    mkRandomMatrix -q R 1000
    chmod 644 S
    # The pipe holds less than the first part, so the output is open before chmod runs.
    { head -c 3000000 R && chmod 600 S && tail -c +3000001 R; } | catMatrix -o S
    cmp R S
    assert_equal "$(stat -c %a S)" 600
}

@test "after a power failure a replaced file holds the whole new matrix" {
    require_root
    mkRandomMatrix -q --max 9 R 1000
    calcMatrix add R 1 -o sum
    prr R R product
    truncate -s 64M disk.img && mkfs.ext4 -q disk.img && mkdir disk
    unshare --mount mount -o loop disk.img disk || skip "no loop devices here"
    # Syncing another file commits the journal, renames included. A copy of the mounted image then
    # has what a power failure would leave.
    unshare --mount sh -ec '
        mount -o loop disk.img disk
        cp R disk/sum && cp R disk/product && sync -f disk
        calcMatrix add R 1 -o disk/sum
        timeout 120 mpirun -np 2 prr R R disk/product
        touch disk/other && sync disk/other
        cp disk.img crashed.img'
    unshare --mount sh -ec '
        mount -o loop crashed.img disk
        cmp sum disk/sum
        cmp product disk/product'
}

@test "a replacement that cannot be synced is an error, and a new file is not synced" {
    cp S old
    for faults in fsync fsync,named; do
        assert_fails 1 "S: Input/output error" "${FAULTY[@]}" FAULT=$faults calcMatrix add S 1 -o S
        cmp old S
        "${FAULTY[@]}" FAULT=$faults calcMatrix add S 1 -o new
        rm new
    done
    assert_equal "$(find . -name '.ringmat*')" ""
}

@test "a replacement's writeback starts while it is written" {
    strace -o /dev/null true || skip "cannot trace here"
    mkRandomMatrix -q R 1500
    for command in 'catMatrix R -o S' 'prr R R S' 'getMatrix -q --format csv -o S R'; do
        # shellcheck disable=SC2086
        strace -f -o calls -e trace=sync_file_range,fsync,/^rename $command
        assert_equal "$(grep -oE '(sync_file_range|fsync|rename)[a-z2]*\(' calls | cut -c1-4 | uniq | xargs)" \
            "sync fsyn rena"
    done
}

@test "an output of unknown size keeps no disk space beyond its end" {
    mkRandomMatrix -q R 1500
    getMatrix -q R -o text.csv
    putMatrix -q text.csv -o copy
    cmp copy R
    for file in text.csv copy; do
        (($(stat -c '%b * %B - %s' "$file") < 256 * 1024))
    done
}

# start_stalled [ENV_OPTION]: starts a tool that blocks while its temporary file has a name.
start_stalled() {
    : >../stalled
    env --default-signal "$@" "${FAULTY[@]:1}" FAULT=stall,named calcMatrix add S 1 -o S 3>&- &
    timeout 20 sh -c 'until [ -s ../stalled ]; do sleep 0.01; done'
    ls .ringmat-*
}

@test "every fatal signal removes a named temporary file, and still ends the tool" {
    ulimit -c 0
    cp S ../old
    for signal in HUP INT QUIT ILL TRAP ABRT BUS FPE USR1 SEGV USR2 PIPE ALRM TERM STKFLT XCPU \
        VTALRM PROF IO PWR SYS RTMIN RTMAX; do
        start_stalled
        kill "-$signal" $!
        wait $! && status=0 || status=$?
        assert_equal "$(kill -l "$status"): $(ls -A)" "$signal: S"
    done
    cmp ../old S
}

@test "signals that are ignored, by default or on request, leave the tool running" {
    start_stalled --ignore-signal=HUP,USR1
    for signal in HUP USR1 CHLD CONT URG WINCH; do kill "-$signal" $!; done
    sleep 0.2
    ls .ringmat-*
    kill -RTMIN $!
    wait $! && status=0 || status=$?
    assert_equal "$(kill -l "$status")" RTMIN
}
