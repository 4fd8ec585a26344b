# Bash completion for every ringmat tool: options come from its --help, all else is a file name.

_ringmat() {
    local tool=$1 word=$2 previous=$3 choices=
    case $previous in
    --type) choices='int8 int16 int32 int64 float32 float64' ;;
    --format) choices='entries table csv tsv edges mtx binary raw' ;;
    --key) choices='rows cols type min max sum trace nonzeros symmetric' ;;
    esac
    if [[ ${tool##*/} == calcMatrix && ${previous##*/} == calcMatrix ]]; then
        choices='add sub mul div mod pow min max fillnan eq ne lt le gt ge
            neg abs sqrt log exp round isnan'
    fi
    if [[ $word == -* ]]; then
        choices=$("$tool" --help | sed -nE 's/^ +(-., )?(--[a-z-]+).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _ringmat calcMatrix cannon catMatrix checkProduct cmpMatrix collective-demo \
    cutMatrix getMatrix mandelbrot-demo mkIdentityMatrix mkRandomMatrix pi-demo plotMatrix \
    powMatrix prc prr putMatrix scatter-demo statMatrix sumMatrix topMatrix transposeMatrix
