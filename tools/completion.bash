# Bash completion for anywarp. Commands and options are read from --help, so they stay current.
_anywarp() {
    local program=$1 word=$2 previous=$3 command=${COMP_WORDS[1]} choices=
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')"
    elif [[ $word == -* ]]; then
        choices="--help $("$program" "$command" --help 2>/dev/null |
            sed -n 's/^  \(-[a-z], \)\?\(--[a-z_-]*\).*/\2/p')"
    else
        case $command/$previous in
        burn/--device) choices="all best cuda hip cpu" ;;
        */--device) choices="best cpu" ;;
        burn/--tests) choices="matrix memory units links" ;;
        burn/--formats) choices="fp64 fp32 tf32 fp16 bf16 fp8 int8" ;;
        burn/--inject) choices="flip nan lost-write common hang crash slow" ;;
        cc/-x) choices="cu hip c++ c" ;;
        cc/--cudart) choices="static shared" ;;
        solve/--kind) choices="positive symmetric" ;;
        solve/--precision) choices="double float mixed" ;;
        solve/--ordering) choices="auto amd nd natural" ;;
        bench/bench) choices=$("$program" bench --help | sed -n 's/^  \([a-z]*\)  .*/\1/p') ;;
        esac
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

# With no choices, bash offers files.
complete -o default -F _anywarp anywarp
