#!/bin/sh
# The command line itself: help, versions, wrong usage and completion.
. "$(dirname "$0")/harness.sh"

TRACE=$SOURCE/examples/ring.paje

test_version_is_the_packages() {
    expect_status 0 travert --version
    expect_contains stdout "travert $(configured VERSION)"
}

test_help_goes_to_standard_output() {
    expect_status 0 travert --help
    expect_contains stdout convert
    expect_status 0 travert convert absent --help
    expect_contains stdout "--output FILE"
    expect_equal "$(cat stderr)" ""
    expect_equal "$(travert help convert)" "$(cat stdout)"
}

test_wrong_usage_exits_2() {
    expect_error 2 "a command is needed" travert
    expect_error 2 "unknown command" travert transmute
    expect_error 2 "unknown option" travert convert --fast
    expect_error 2 "-o needs an argument" travert convert -o
    expect_error 2 "--strict takes no argument" travert convert --strict=yes
    expect_error 2 "name the output with -o" travert convert "$TRACE" out.prv
    expect_error 2 "either --from or --tdl" travert convert --from paje --tdl my.tdl
    expect_error 2 "the suffix names no format" travert convert "$TRACE" -o out.doc
    expect_error 2 "need Paraver output" travert convert "$TRACE" --pcf-out out.pcf
    expect_absent out.prv out.doc out.pcf
}

test_bad_arguments_name_their_option() {
    for option in to=word threads=0 threads=two memory=12 memory=lots time-unit=h shard=2/2 shard=1 set=x \
        column==x tmpdir=absent output=; do
        expect_error 2 "--${option%%=*}: " travert convert "$TRACE" "--$option"
    done
}

test_options_have_several_spellings() {
    cp "$TRACE" ./-odd
    travert convert "$TRACE" -o a.tvs
    travert convert -ob.tvs "$TRACE"
    travert convert --output=c.tvs -- -odd
    travert convert - --output - <"$TRACE" >d.tvs
    for other in b c d; do expect_same a.tvs $other.tvs; done
}

# on_terminal COMMAND...: with a terminal for all three streams.
on_terminal() {
    python3 -c 'import os, pty, sys; sys.exit(os.WEXITSTATUS(pty.spawn(sys.argv[1:])))' "$@"
}

test_a_terminal_gets_text_and_never_binary() {
    expect_status 0 on_terminal travert convert "$TRACE"
    expect_contains stdout "	rank-7"
    expect_status 2 on_terminal travert convert "$TRACE" --to stream
    expect_contains stdout "not written to a terminal"
    expect_status 2 on_terminal travert convert
    expect_contains stdout "no input"
}

test_messages_carry_no_control_characters() {
    expect_error 1 '\x1b[2Jname' travert convert "$(printf '\033[2Jname')"
    expect_lacks stderr "$(printf '\033')"
}

# completions WORD...: what bash offers for the last word.
completions() {
    # shellcheck disable=SC2016 # for bash to expand
    bash -c '. "$0"; COMP_WORDS=(travert "$@"); COMP_CWORD=$#
        _travert travert "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[*]}"' \
        "$SOURCE/completion/travert" "$@"
}

test_bash_completes() {
    need_program bash
    expect_equal "$(completions conv)" convert
    expect_equal "$(completions convert in.paje --ou)" --output
    expect_equal "$(completions convert --to pa)" "paraver paje"
    expect_equal "$(completions convert --from parav)" paraver
    expect_equal "$(completions tdl sh)" show
    expect_equal "$(completions convert in)" ""
}

run_tests "$@"
