# shellcheck shell=bash
# Completion for warpscope, which the bash-completion package loads.

_warpscope_offer() {
    local choice

    for choice; do
        [[ $choice != "$cur"* ]] || COMPREPLY+=("$choice")
    done
}

# Offers what an argument such as FILE, KEY=VALUE or timing|functional may be.
_warpscope_value() {
    local argument=$1 choices
    local views=(
        # @VIEWS@
    )
    local gpus=(
        # @GPUS@
    )

    if [[ $argument == *=FILE* && $cur == *=* ]]; then
        cur=${cur#*=} argument=FILE
    fi
    case $argument in
    VIEW=*) _warpscope_offer "${views[@]/%/=}" ;;
    KEY=*)
        mapfile -t choices < <("$program" --list-settings 2>/dev/null | sed '1d; s/ .*/=/')
        _warpscope_offer "${choices[@]}"
        ;;
    *=*) ;;
    *FILE*) _filedir ;;
    *FOLDER*) _filedir -d ;;
    [[:lower:]]*)
        IFS='|' read -ra choices <<<"$argument"
        _warpscope_offer "${choices[@]}"
        ;;
    esac
    [[ $option != --gpu ]] || _warpscope_offer "${gpus[@]}"
    [[ ${COMPREPLY[0]-} != *= ]] || compopt -o nospace
    __ltrim_colon_completions "$cur"
}

_warpscope() {
    # shellcheck disable=SC2034 # _init_completion sets prev too
    local cur prev words cword program option='' i
    local -A arguments=(
        # @OPTIONS@
    )

    _init_completion -n =: || return
    program=${words[0]/#\~/$HOME}
    for ((i = 1; i < cword; i++)); do
        if [[ $option ]]; then
            option=
        elif [[ ${words[i]} == -- || ${words[i]} != -* ]]; then
            # The options have ended, and the rest is the target's.
            cur=${cur##*=}
            _filedir
            return
        elif [[ ${arguments[${words[i]}]-} ]]; then
            option=${words[i]}
        fi
    done
    if [[ ! $option && $cur == --*=* ]]; then
        option=${cur%%=*} cur=${cur#*=}
    fi
    if [[ $option ]]; then
        _warpscope_value "${arguments[$option]-}"
    elif [[ $cur == -* ]]; then
        _warpscope_offer "${!arguments[@]}"
    else
        _filedir
    fi
}

complete -F _warpscope warpscope
