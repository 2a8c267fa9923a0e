#!/bin/sh
# The manual agrees with the program.
. "$(dirname "$0")/harness.sh"

# commands [COMMAND]
commands() {
    travert "$@" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p'
}

# Those of its subcommands too.
options_in_help() {
    for subcommand in "" $(commands "$1"); do
        travert "$1" ${subcommand:+"$subcommand"} --help
    done | sed -n 's/^  \(-.,\|   \) --\([a-z0-9-]*\).*/\2/p' | sort -u
}

# options_in_pages LINES PAGE...: the long options on the lines that match.
options_in_pages() {
    lines=$1
    shift
    grep -h "$lines" "$@" | grep -oE 'Fl (Fl |\\?-)[a-z0-9\\-]+' | sed -E 's/^Fl (Fl |\\?-)//; s/\\//g' | sort -u
}

# A page may leave options to the pages that it refers to.
pages_of() {
    echo "travert-$1.1"
    sed -n 's/^\.Xr \(travert[a-z-]*\) 1.*/\1.1/p' "man/travert-$1.1"
}

test_every_command_has_a_page() {
    for command in $(commands); do
        expect_contains "$SOURCE/man/travert.1" "Xr travert-$command 1"
        expect_contains "$SOURCE/man/travert-$command.1" ".Sh EXAMPLES"
    done
}

test_every_reference_leads_to_a_page() {
    grep -ohE 'Xr (lib)?travert[a-z-]* [1-9]' "$SOURCE"/man/*.[1-9] | sort -u | while read -r _ name section; do
        [ -f "$SOURCE/man/$name.$section" ] || fail "there is no $name($section)"
    done
}

test_help_and_pages_have_the_same_options() {
    ln -s "$SOURCE/man" man
    for command in $(commands); do
        options_in_help "$command" >offered
        pages_of "$command" | sed 's|^|man/|' | xargs cat >pages
        options_in_pages '^\.' pages man/travert.1 | comm -13 - offered | sed "s/^/$command: not in its page: --/"
        # Rows of a table may be about another program's options.
        grep -v ' Ta ' "man/travert-$command.1" | options_in_pages '^\.It Fl' | comm -23 - offered |
            sed "s/^/$command: not in its help: --/"
    done >differences
    expect_equal "$(cat differences)" ""
}

run_tests "$@"
