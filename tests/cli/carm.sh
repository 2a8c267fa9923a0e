#!/bin/sh
# travert carm: the windows and the other files.
. "$(dirname "$0")/harness.sh"

# The roofs that carm_judge.py calculates with.
carm() {
    travert carm --l1 100 --l2 50 --l3 25 --dram 12.5 --peak 100 "$@"
}

# same_rows DIR DIR: the windows are equal but for their headers.
same_rows() {
    for window in "$1"/*.csv; do
        sed 1d "$window" >left
        sed 1d "$2/${window##*/}" >right
        expect_same left right
    done
}

test_tiny_agrees_with_the_carm_tool() {
    need_shared
    expect_status 0 travert carm "$DATA/carm/tiny.prv" --roofs "$DATA/carm/benchmarks.jsonl" -d out
    carm_judge.py reference "$SHARED/carm/tiny/expected/plain" out
    expect_equal "$(grep -c '^out/carm_.*\.csv$' stdout)" 11
    expect_contains stdout "synthetic, avx512, dp, 2 threads"
}

test_tiny_agrees_under_the_mask() {
    need_shared
    carm "$DATA/carm/tiny.prv" --window "$DATA/carm/Region_tiny.csv" --mask -d out
    carm_judge.py reference "$SHARED/carm/tiny/expected/semantic" out
}

test_every_digit_of_every_window() {
    make_prv ring 3 40 >totals
    for trace in "$DATA/carm/tiny.prv" ring.prv; do
        carm "$trace" -d out
        carm_judge.py windows "$trace" out
    done
}

test_each_flop_of_awkward_readings_counts_once() {
    expect_status 0 carm "$DATA/carm/edge.prv" -d out --table bursts.csv
    carm_judge.py windows "$DATA/carm/edge.prv" out
    in_trace=$(grep -o ':44548973:[0-9]*' "$DATA/carm/edge.prv" | awk -F: '{ sum += $3 } END { print sum }')
    expect_contains stderr "7 FLOPs fall in no burst"
    expect_equal "$(carm_judge.py sum bursts.csv flops)" $((in_trace - 7))
    expect_contains stderr "counters are read at different times"
}

test_windows_go_beside_the_trace() {
    mkdir run
    cp "$DATA/carm/tiny.prv" "$DATA/carm/tiny.pcf" run
    expect_error 0 "--roofs" travert carm run/tiny.prv
    expect_equal "$(echo run/*.csv)" "run/carm_ai.csv run/carm_gflops.csv run/carm_ldst_percent.csv"
    expect_contains run/carm_ai.csv "#20231114221320:CSV:RUNAPP:$(pwd -P)/run/tiny.prv:Nanoseconds:"
}

test_a_colon_in_the_path_is_quoted() {
    cp "$DATA/carm/tiny.prv" a:b.prv
    cp "$DATA/carm/tiny.pcf" a:b.pcf
    carm a:b.prv
    expect_contains carm_ai.csv ":RUNAPP:\"$(pwd -P)/a:b.prv\":Nanoseconds:"
}

test_a_level_without_a_roof_has_no_window() {
    travert carm "$DATA/carm/tiny.prv" --peak 100 --l1 100 --dram 12.5 -d out
    expect_absent out/carm_rel_l2.csv out/carm_rel_l3.csv
    expect_contains out/carm_rel_dram.csv 1.1.1
}

test_another_roofs_window_is_removed_unless_it_is_an_input() {
    travert carm "$DATA/carm/tiny.prv" --peak 100 --l1 100 --l2 50 --l3 25 -d out
    travert carm "$DATA/carm/tiny.prv" --peak 100 --l1 100 --window out/carm_rel_l2.csv -d out
    expect_absent out/carm_rel_l3.csv
    expect_contains out/carm_rel_l2.csv 1.1.1
}

test_a_pipe_gives_the_same() {
    carm "$DATA/carm/tiny.prv" -d direct
    gzip <"$DATA/carm/tiny.prv" | carm --pcf "$DATA/carm/tiny.pcf" -d piped
    same_rows direct piped
    travert convert "$DATA/carm/tiny.prv" | carm -d streamed
    same_rows direct streamed
}

test_threads_and_memory_change_nothing() {
    make_prv ring 5 4000 >totals
    carm ring.prv --by Kernel --table one.csv -d one --threads 1 | grep -v csv >one.txt
    carm ring.prv --by Kernel --table four.csv -d four --threads 4 --memory 1M | grep -v csv >four.txt
    diff -r one four
    expect_same one.csv four.csv
    expect_same one.txt four.txt
    expect_equal "$(carm_judge.py sum one.csv flops)" "$(sed -n 's/^flops.//p' totals)"
}

test_otf2_flops_add_up_and_survive_conversion() {
    need_feature otf2
    make_otf2 run 5 3 >totals
    flops=$(awk '$1 ~ /^FP.*SCALAR/ { sum += $2 } $1 ~ /^FP.*256B/ { sum += 4 * $2 } END { print sum }' totals)
    carm run/traces.otf2 -d direct --table bursts.csv --by 'User function' >summary
    expect_equal "$(carm_judge.py sum bursts.csv flops)" "$flops"
    expect_contains summary "$flops FLOPs"
    # 10000 FLOPs and 30000 accesses in 20 us; 320000 FLOPs and 20000 accesses of 32 bytes in 30 us.
    carm_figures.sh summary kernel_scalar Running 0.5 0.041667
    carm_figures.sh summary kernel_vector Running 10.667 0.5

    travert convert run/traces.otf2 -o run.prv
    carm run.prv -d converted
    same_rows direct converted
}

test_every_family_gives_the_same_gflops() {
    for family in intel-dp intel-sp amd-zen1 amd-zen2 papi; do
        carm_traces.py kernel $family $family
        traces=$family.prv
        if has_feature otf2; then
            travert convert $family.prv -o $family.otf2
            traces="$traces $family.otf2"
        fi
        for trace in $traces; do
            carm "$trace" -d out
            expect_equal "$(sed 1d out/carm_gflops.csv | awk '$3 > 1 { print $4 }' | xargs)" "6.000000 6.000000 6.000000"
        done
    done
}

test_idle_gaps_do_not_lower_a_task() {
    cat >tasks.tdl <<'END'
tdl 1;
format tasks "Tasks with their counts";
source text { separator ","; columns from header; }
clock milliseconds;
state task "Task";
counter flops "FLOPS";
counter loads "LOADS";
counter stores "STORES";
record row { worker: name; job: name; start: time; end: time; fp: uint optional; ld: uint optional; st: uint optional; }
on row { interval task = job from start to end in worker counting flops = fp, loads = ld, stores = st; }
END
    cat >tasks.csv <<'END'
worker,job,start,end,fp,ld,st
w0,fft,100,102,8000000,750000,250000
w0,fft,1,2,4000000,375000,125000
w0,=copy,2,4,1000000,500000,500000
w0,log,50,60,,,
w1,fft,70,73,12000000,1125000,375000
END
    carm tasks.csv --tdl tasks.tdl --by Task -d out --table bursts.csv >summary
    carm_figures.sh summary fft Running 4 1
    carm_figures.sh summary "(total)" Running 3.125 0.78125
    expect_equal "$(sed 1d out/carm_gflops.csv | cut -f 4 | xargs printf '%.1f ')" "4.0 0.5 0.0 4.0 0.0 4.0 0.0 "
    expect_lacks out/carm_roofs.csv "	5.00"
    expect_contains bursts.csv "'=copy"
}

test_the_table_has_full_precision() {
    expect_status 0 carm "$DATA/carm/tiny.prv" -d out --by Region --table -
    expect_equal "$(wc -l <stdout)" 18
    # 1000 FLOPs and 24000 bytes in 1234 ns.
    expect_contains stdout ",5000000,1234,,0,,,,0,1000,24000,2000,1000,0.8103727714748784,0.041666666666666664,"
    expect_contains stdout ",1000000,0,0,0,1,inf,0,,100,0,0,0,DRAM,Compute Bound,0.01,"
    mv stdout table
    expect_status 0 carm "$DATA/carm/tiny.prv" -d out --by Region --table /dev/stdout
    expect_same stdout table
}

# shows_the_windows STEM DIR: Paraver's views of the trace show what the windows hold.
shows_the_windows() {
    stem=$1 folder=$2
    mkdir "$folder/shown"
    set --
    for view in "$stem".carm_*.cfg; do
        set -- "$@" "$view" "$folder/shown/$(basename "${view#"$stem".}" .cfg).csv"
    done
    paramedir "$stem.prv" "$@" 2>complaints
    [ ! -s complaints ] || fail "$(cat complaints)"
    carm_judge.py timelines "$folder" "$folder/shown"
}

test_the_annotated_trace_shows_the_windows() {
    need_program paramedir
    carm --pcf "$DATA/carm/tiny.pcf" --window Region --mask -d out -o tiny.prv <"$DATA/carm/tiny.prv"
    shows_the_windows tiny out
    need_feature otf2
    make_otf2 run 3 2 >totals
    carm run -d archive -o run.prv
    shows_the_windows run archive
}

test_the_annotated_trace_is_still_the_trace() {
    make_prv ring 2 3 >totals
    carm ring.prv -d first -o annotated.prv
    prv_audit.py check annotated.prv
    expect_contains annotated.pcf "PRECISION 6"
    expect_contains annotated.pcf "Compute Bound"
    expect_equal "$(grep -c '^3:' annotated.prv)" 6
    expect_equal "$(sed -n 's/^2:[01]:1:1:1:.*:96000002:\([0-9]*\).*/\1/p' annotated.prv | xargs)" \
        "$(awk '$1 == "1.1.1" { printf "%.0f\n", $4 * 1e6 }' first/carm_ai.csv | xargs)"
    carm annotated.prv -d second -o again.prv
    same_rows first second
    expect_equal "$(grep -c ' 9600000[1-9] ' again.pcf)" 9
}

test_a_failure_leaves_nothing() {
    sed '$s/:44604811/:x/' "$DATA/carm/tiny.prv" >bad.prv
    expect_error 1 "bad.prv:19" carm bad.prv --pcf "$DATA/carm/tiny.pcf" -d new/folder -o out.prv --table t.csv
    expect_absent new out.prv t.csv
    [ -c /dev/full ] || skip "there is no /dev/full"
    expect_error 1 "No space left" carm "$DATA/carm/tiny.prv" -d new -o out.prv --table /dev/full
    expect_absent new out.prv
}

test_wrong_usage() {
    expect_error 2 "--mask needs a window" carm "$DATA/carm/tiny.prv" --mask -d out
    expect_error 2 "--inclusive needs regions" carm "$DATA/carm/tiny.prv" --inclusive -d out
    expect_error 2 "OUT.prv" carm "$DATA/carm/tiny.prv" -o out.json -d out
    touch file
    expect_error 1 "file: cannot make the folder" carm "$DATA/carm/tiny.prv" -d file/out
    expect_absent out
}

run_tests "$@"
