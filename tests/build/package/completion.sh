# Bash completion for podcheck. The build fills in the commands and their options.
# shellcheck shell=bash

_podcheck_offer() { mapfile -t COMPREPLY < <(compgen -W "$*" -- "$current"); }

# The words that may follow the given start of a command's name.
_podcheck_next_words() {
    local name
    for name in "${!commands[@]}"; do
        if [[ $name == "$1"* ]]; then
            name=${name#"$1"}
            echo "${name%% *}"
        fi
    done | sort -u
}

# An empty reply leaves bash to complete a file's name.
_podcheck() {
    local -A commands=(
        # @COMMANDS@
    )
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    local name=${COMP_WORDS[1]} options option
    COMPREPLY=()

    if ((COMP_CWORD == 1)); then
        _podcheck_offer "$(_podcheck_next_words '')" --help --version
        return
    fi
    if [[ -z $name || -z ${commands[$name]:-} ]]; then
        if ((COMP_CWORD == 2)); then
            _podcheck_offer "$(_podcheck_next_words "$name ")" --help
            return
        fi
        name+=" ${COMP_WORDS[2]}"
    fi

    # Bash splits --name=value into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $previous == = ]]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    read -ra options <<<"${commands[$name]:-}"
    for option in "${options[@]}"; do
        if [[ $option == "$previous="* ]]; then
            option=${option#*=}
            [[ $option != [[:lower:]]*'|'* ]] || _podcheck_offer "${option//|/ }"
            return 0
        fi
    done
    [[ $current != -* ]] || _podcheck_offer "${options[@]%%=*}"
}

complete -o default -F _podcheck podcheck
