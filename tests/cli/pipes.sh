#!/bin/sh
# travert as a Unix filter. FIFOs put the steps in order; `timeout` only ends a test that would hang.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# total PRV LABEL: the label's count and nanoseconds.
total() {
    prv_audit.py totals "$1" | awk -F'\t' -v label="$2" '$1 == label { print $2, $3 }'
}

# Prints a file, and then keeps the pipe open until open_gate.
print_and_wait() {
    cat "$1" || true
    cat gate
}

open_gate() {
    : >gate
}

expect_only() {
    expect_equal "$(find . -mindepth 1 | sort | tr '\n' ' ')" "$*"' '
}

# An iteration of make_paje lasts 100 us: 50 computing, 10 sending, 30 receiving. A message takes 35.
test_decompress_cut_and_filter() {
    need_program zstd zstdcat
    make_paje sorted 2 31000 | zstd -q >run.paje.zst
    zstdcat run.paje.zst | travert cut --begin 2s --end 3s | travert filter --where 'duration > 10us' -o run.prv
    prv_audit.py check run.prv
    expect_contains run.prv ':1000000000_ns:'
    expect_equal "$(total run.prv computing)" "20000 1000000000"
    expect_equal "$(total run.prv MPI_Recv)" "20000 600000000"
    expect_equal "$(total run.prv MPI_Send)" ""
    expect_equal "$(grep -c '^3:' run.prv)" 20000
}

test_cut_and_filter_between_pipes() {
    make_paje sorted 2 10000 >run.paje
    where='value != "computing"'
    travert cut run.paje --begin 10ms --end 900ms | travert filter --where "$where" -o files.prv
    for format in stream text; do
        make_paje sorted 2 10000 | travert cut --begin 10ms --end 900ms --to $format |
            travert filter --where "$where" | travert convert -o pipes.prv
        expect_same pipes.prv files.prv
    done
    expect_equal "$(total pipes.prv MPI_Recv)" "17800 534000000"
}

test_dump_grep_and_convert() {
    need_feature otf2
    make_otf2 run 3 4 >totals
    travert convert run/traces.otf2 -o loud.prv
    travert dump run/traces.otf2 | grep -v MPI_Waitall | travert convert --strict -o quiet.prv
    prv_audit.py check quiet.prv
    prv_audit.py totals loud.prv | grep -v MPI_Waitall >expected
    prv_audit.py totals quiet.prv >actual
    expect_same actual expected
    expect_equal "$(total loud.prv MPI_Waitall | cut -d' ' -f1)" 12
    expect_equal "$(grep -c '^3:' quiet.prv)" "$(awk '$1 == "messages" { print $2 }' totals)"
}

test_stream_into_carm() {
    need_feature otf2
    archive=$SOURCE/examples/kernels/traces.otf2 roofs=$SOURCE/examples/example-roofs.csv
    travert convert "$archive" --to stream | cat | travert carm --roofs "$roofs" -d windows
    travert carm "$archive" --roofs "$roofs" -d direct
    expect_equal "$(find windows -name 'carm_*.csv' | wc -l)" 11
    for window in direct/carm_*.csv; do
        grep -v '^#' "$window" >expected
        grep -v '^#' "windows/${window#direct/}" >actual
        expect_same actual expected
    done
}

test_merge_an_archive_with_a_table() {
    need_feature otf2
    make_otf2 app 3 4 >totals
    printf 'time,watts\n0,100\n0.0001,250.5\n0.0002,120\n' >power.csv
    travert merge app/traces.otf2 power.csv -o both.prv
    prv_audit.py check both.prv
    travert convert app/traces.otf2 -o app.prv
    expect_equal "$(total both.prv compute)" "$(total app.prv compute)"
    type=$(awk '/ watts/ { print $2 }' both.pcf)
    expect_equal "$(grep -c "^2:[0-9]*:2:1:1:[0-9]*:$type:\(1000\|2505\|1200\)$" both.prv)" 3
}

# expect_early_output INPUT WORD COMMAND...: the command passes WORD on while its input is open.
expect_early_output() {
    input=$1 word=$2
    shift 2
    print_and_wait "$input" | timeout 60 travert "$@" | timeout 60 travert dump |
        { grep -q "$word" && : >seen; open_gate; }
    rm seen || fail "travert $* waited for the end of $input"
}

test_output_starts_before_the_input_ends() {
    mkfifo gate
    make_paje sorted 2 20 >run.paje
    expect_early_output run.paje 'push.*Recv' convert
    expect_early_output run.paje 'push.*Recv' cut --begin 500us --end 1ms
    expect_early_output run.paje 'pop.*Recv' filter --where 'value != "computing"'
    expect_early_output run.paje 'push.*Recv' filter --where 'container == "rank-1"'
    travert merge run.paje -o ordered.tvs
    head -c -20 ordered.tvs >unfinished.tvs
    expect_early_output unfinished.tvs message cut --begin 500us --end 1ms
}

test_head_ends_an_endless_pipeline_quietly() {
    { make_paje sorted 4 1000000000 || true; } | { timeout 60 travert convert 2>errors || echo $? >status; } |
        { timeout 60 travert dump 2>>errors || echo $? >>status; } | head -n 100 >lines
    expect_equal "$(wc -l <lines)" 100
    expect_equal "$(cat errors)" ""
    expect_lacks status 124
}

test_fifos_and_process_substitution() {
    need_program bash
    make_paje sorted 2 50 >run.paje
    travert convert run.paje -o direct.prv
    mkfifo in out
    cat run.paje >in &
    travert convert in -o out &
    travert convert out -o fifo.prv
    wait
    expect_same fifo.prv direct.prv
    bash -c 'travert merge <(travert cut run.paje --end 1ms) <(cat run.paje | travert cut --begin 1ms) -o joined.prv'
    expect_same joined.prv direct.prv
}

test_a_terminal_gets_text_and_never_a_stream() {
    need_program script
    make_paje sorted 2 2 >run.paje
    script -qec 'travert cut run.paje --end 50%' /dev/null >screen
    expect_contains screen '# travert text 2'
    expect_status 2 script -qec 'travert convert run.paje --to stream' /dev/null
    expect_contains stdout 'not written to a terminal'
}

test_an_interrupt_leaves_no_file() {
    mkfifo in
    make_paje sorted 2 10000 >run.paje
    for command in 'cut --end 1s' 'filter --where size>0' 'merge -'; do
        # shellcheck disable=SC2086 # The command has several words.
        travert $command -o out.tvs <in &
        # The pipe holds less than the trace, so travert is at work once cat is done.
        { cat run.paje; kill -TERM $!; wait $! || true; } >in
        expect_only ./in ./run.paje
    done
}

test_a_killed_writer_fails_the_next_command() {
    mkfifo in between
    make_paje sorted 2 10000 >run.paje
    for command in convert 'cut --end 1s' 'filter --where size>0' 'merge -'; do
        travert convert <in >between &
        writer=$!
        # shellcheck disable=SC2086 # The command has several words.
        travert $command -o out.prv <between 2>errors &
        reader=$! status=0
        { cat run.paje; kill -KILL $writer; wait $reader || status=$?; } >in
        expect_equal $status 1
        expect_contains errors truncated
        expect_only ./between ./errors ./in ./run.paje
    done
}

test_a_failure_reaches_the_end_of_the_pipeline() {
    make_paje sorted 2 10000 >run.paje
    echo '12 nonsense' >>run.paje
    status=0
    travert convert run.paje | travert cut --end 1ms | travert filter --where 'size > 0' -o out.prv || status=$?
    expect_equal $status 1
    expect_error 1 empty travert convert -o out.prv </dev/null
    expect_absent out.prv out.pcf
}

test_keep_going_saves_a_truncated_stream() {
    make_paje sorted 2 5000 | travert convert -o whole.tvs
    head -c $(($(wc -c <whole.tvs) * 3 / 4)) whole.tvs >part.tvs
    expect_error 1 "part.tvs: byte" travert convert part.tvs -o part.prv
    expect_error 0 truncated travert convert --keep-going part.tvs -o part.prv
    prv_audit.py check part.prv
    saved=$(total part.prv computing | cut -d' ' -f1)
    [ "$saved" -gt 2500 ] && [ "$saved" -le 7600 ]
}

run_tests "$@"
