#!/bin/sh
# Processes that are read side by side give what one thread gives.
. "$(dirname "$0")/harness.sh"
. "$(dirname "$0")/otf2_helpers.sh"

# expect_alike STATUS ARGUMENT...: the trace and the messages. Leaves those of one thread in stderr and 1.prv.
expect_alike() {
    wanted=$1
    shift
    for threads in 16 2 1; do
        expect_status "$wanted" travert convert -v --threads $threads "$@" -o $threads.prv
        sed "s/\\<$threads\\.\\([a-z]\\)/N.\\1/g" stderr >$threads.messages
        expect_same $threads.messages 16.messages
        [ "$wanted" != 0 ] || expect_same_trace $threads 16
    done
}

# Twelve processes, each of which enters `step` 200 times and gives several batches.
with_rules() {
    need_feature otf2
    make_otf2 run 12 200 >totals
    {
        echo 'tdl 1; include "otf2"; var steps per process = 0;'
        echo 'on Enter when region_values[region].label == "step" { steps += 1; }'
        cat
    } >run.tdl
}

test_real_archives() {
    need_feature otf2
    real_anchors >anchors
    while read -r anchor; do expect_alike 0 "$anchor"; done <anchors
}

test_what_is_per_process_starts_afresh() {
    with_rules <<'END'
table seen per process;
event totals "Totals";
on Enter { seen[steps] = true; }
on LocationEnd {
    var count = 0;
    for entry in seen { count += 1; }
    point totals = 1000 * steps + count in here at time;
    warn "processes end";
}
on end { note "" + steps + " steps are left"; }
END
    expect_alike 0 --tdl run.tdl run
    expect_equal "$(grep -c ':200201\>' 1.prv)" 12
    expect_contains stderr '12 processes end'
    expect_contains stderr '0 steps are left'
}

test_a_variable_of_all_processes() {
    with_rules <<'END'
var all = 0;
event totals "Totals";
on LocationEnd { all += steps; point totals = 7000000 + all in here at time; }
on end { note "" + all + " steps"; }
END
    expect_alike 0 --tdl run.tdl run
    expect_contains stderr '2400 steps'
    expect_equal "$(grep -o ':700[0-9]\{4\}$' 1.prv | sort -u | wc -l)" 12
}

test_definitions_late_in_some_processes() {
    with_rules <<'END'
event late "Late";
on Leave when steps == 190 and here_group % 5 == 3 { point late = "rank " + here_group in here at time; }
END
    expect_alike 0 --tdl run.tdl run
    expect_equal "$(grep -c 'rank [38]$' 1.pcf)" 2
    prv_audit.py check 1.prv
    expect_equal "$(grep -c '^3:' 1.prv)" "$(sed -n 's/^messages\t//p' totals)"
}

test_ties_between_processes() {
    with_rules <<'END'
event turn "Turn";
on Enter when steps == 200 - 15 * here_group { point turn = 7000 + here_group in main_threads[processes[0].id] at 5; }
END
    expect_alike 0 --tdl run.tdl run
    expect_equal "$(grep '^2:[0-9]*:1:1:1:5:' 1.prv | grep -o ':70[01][0-9]\>' | uniq | tr -d '\n')" "$(seq -f :%g 7000 7011 | tr -d '\n')"
}

test_the_first_failure_is_the_one_reported() {
    with_rules <<'END'
on Enter when here_group == 2 and steps == 199 { fail "the third is at fault"; }
on Enter when here_group == 3 { fail "the fourth is at fault"; }
END
    expect_alike 1 --tdl run.tdl run
    expect_contains stderr 'the third is at fault'
    expect_alike 0 --tdl run.tdl run --keep-going
}

test_an_including_description_keeps_its_state() {
    need_feature otf2
    make_otf2 run 4 2 >/dev/null
    echo 'tdl 1; include "otf2"; state phase "Phase"; on LocationBegin { push phase = "all" in here at time; }
        on end { var open = 0; for entry in locations { open += depth(phase, entry.value); } note "" + open + " open after " + here_group; }' >old.tdl
    expect_alike 0 --tdl old.tdl run
    expect_contains stderr '4 open after 3'
}

test_a_counter_that_two_processes_read() {
    need_otf2
    # shellcheck disable=SC2119 # no options
    convert_script <<'END'
MetricMember 0 "cycles" "" other 0x00 uint64 1 0 "#"
MetricClass 0 1 0 synchronous cpu
MetricInstance 1 0 0 location 2
MetricInstance 2 0 1 location 2
END
    expect_contains stderr 'read by a further process'
}

test_a_dump_keeps_the_order_of_the_archive() {
    need_feature otf2
    make_otf2 run 4 200 >/dev/null
    travert dump --threads 1 run >one
    travert dump --threads 4 run >four
    expect_same four one
}

test_only_an_archive_has_processes() {
    echo 'tdl 1; source text { } record r { a: int; } var n per process = 0;' >text.tdl
    # shellcheck disable=SC2016 # the backquotes are in the message
    expect_error 1 'only an archive is read `per process`' travert tdl check text.tdl
    echo 'tdl 1; source otf2 { } var n per process = 1 + 1;' >sum.tdl
    expect_error 1 'starts as a literal' travert tdl check sum.tdl
}

run_tests "$@"
