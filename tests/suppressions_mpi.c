/* Linked into the sanitized MPI executables: the memory that MPI libraries leave allocated after
 * MPI_Finalize is not reported as a leak. The serial executables have no suppressions. */
#include <sanitizer/lsan_interface.h>

const char *__lsan_default_suppressions(void)
{
    return "leak:libmpi\n"
           "leak:libopen-\n"
           "leak:libpmix\n"
           "leak:libhwloc\n"
           "leak:libevent\n"
           "leak:<unknown module>\n" /* plug-ins, which are unloaded before the check */
           "leak:vasprintf\n";       /* hides its caller; needs the symbols of libc6-dbg */
}

const char *__lsan_default_options(void)
{
    return "print_suppressions=0";
}
