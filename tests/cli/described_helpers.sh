# shellcheck shell=sh
# For tests that state a small trace in TDL and look at its Paraver records.

# convert_described [OPTION...]: standard input holds the statements, and t.prv gets their trace.
# They have the processes a and b, the state channels s (regions) and plain, and the link channel l.
convert_described() {
    {
        echo 'tdl 1; source text { } clock nanoseconds; state s { activity: "running", regions: true };'
        echo 'state plain; link l; link launch { launches: true }; gauge power;'
        echo 'record r { _: text; } on r { let a = process(0); let b = process(1);'
        cat
        echo '}'
    } >t.tdl
    echo line >t.log
    expect_status 0 travert convert --tdl t.tdl t.log -o t.prv "$@"
}

# events_of TASK.THREAD TYPE: each TIME:VALUE, on one line.
events_of() {
    awk -F: -v row="$1" -v type="$2" '$1 == 2 && $4 "." $5 == row {
        for (i = 7; i < NF; i += 2) if ($i == type) print $6 ":" $(i + 1) }' t.prv | xargs
}

# states_of TASK.THREAD: each BEGIN-END:STATE, on one line.
states_of() {
    awk -F: -v row="$1" '$1 == 1 && $4 "." $5 == row { print $6 "-" $7 ":" $8 }' t.prv | xargs
}

# time_in_states TRACE: each STATE:NANOSECONDS but Idle and Not created, on one line.
time_in_states() {
    awk -F: '$1 == 1 && $8 != 0 && $8 != 2 { sum[$8] += $7 - $6 }
        END { for (state in sum) printf "%d:%.0f\n", state, sum[state] }' "$1" | sort -n | xargs
}
