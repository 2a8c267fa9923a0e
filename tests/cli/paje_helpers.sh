# shellcheck shell=sh
# For tests that start from Pajé traces.

# define_event NAME ID FIELD:TYPE...
define_event() {
    echo "%EventDef Paje$1 $2"
    shift 2
    printf '%% %s\n' "$@" | tr : ' '
    echo "%EndEventDef"
}

# Writes t.trace: the definitions of tests/data/paje/header.txt, then standard input.
bare_trace() {
    cat "$DATA/paje/header.txt" - >t.trace
}

# The same, with two containers a and b, and a type of each kind: S, E, V and L.
small_trace() {
    cat - >records
    bare_trace <<END
type P 0 Process
states S P Phase
events E P Mark
variables V P Load
links L 0 P P Message
create 0 a P 0 left
create 0 b P 0 right
$(cat records)
END
}

# expect_rows KIND ROW...: t.trace's rows of one kind in `travert stats`, in any order, each without
# its kind and its empty cells.
expect_rows() {
    expect_status 0 travert stats --csv --per-container t.trace
    sed -n "s/^$1,//p" stdout | sed 's/,,*/,/g; s/^,//; s/,$//' | sort >actual
    shift
    printf '%s\n' "$@" | sed '/^$/d' | sort >expected
    expect_same actual expected
}

unit_of() {
    case $(basename "$1") in
    starpu-* | eztrace-*) echo ms ;;
    *) echo s ;;
    esac
}

# What pj_dump printed for a trace, or for a repaired copy of one that it rejects.
dump_of() {
    ls "${1%.trace}".*pj_dump.csv
}

# for_each_trace FUNCTION FOLDER: calls FUNCTION TRACE DUMP UNIT.
for_each_trace() {
    for trace in "$2"/*.trace; do
        echo "$trace"
        "$1" "$trace" "$(dump_of "$trace")" "$(unit_of "$trace")"
    done
}
