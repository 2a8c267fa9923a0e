#!/bin/sh
# travert carm on a GPU's kernels. The samples in tests/data/gpu have round figures, worked out in the comments.
. "$(dirname "$0")/harness.sh"

GPU=$DATA/gpu

# column NAME: of table.csv, on one line.
column() {
    sed 's/"[^"]*"/quoted/g' table.csv | awk -F , -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { cell = $at[name]; print cell ~ /^[0-9]/ ? sprintf("%.10g", cell) : cell == "" ? "-" : cell }' | xargs
}

analyse() {
    expect_status 0 travert carm -d out --table table.csv "$@"
}

# trace_of NAME...: a trace whose kernels last 1, 2, 3... ms, one every 10 ms.
trace_of() {
    cat >run.tdl <<'END'
tdl 1; format run "Kernels"; source text { separator "|"; } clock ms; state work "Work";
record row { n: int; name: text; pid: int optional; }
on row {
    let kernel = value(work, name); kernel.paradigm = "hip"; kernel.operation = "kernel";
    interval work = kernel in stream(7, process(pid ?? 1)) from 10 * n for n;
}
END
    printf '%s\n' "$@" | awk '{ print NR "|" $0 }' >run.txt
}

test_each_kernel_lies_under_the_peak_of_its_arithmetic() {
    analyse "$GPU/raw.csv"
    # 2 x 1e7 dfma; a tensor total, not counted again with its part, and 1e6 fadd; 5e7 + 5e7 + 2 x 2e8.
    expect_equal "$(column flops)" "20000000 2000000000 500000000 20000000"
    expect_equal "$(column flops_matrix_fp16)" "0 1999000000 0 0"
    expect_equal "$(column gflops)" "100 40000 5000 50"
    expect_equal "$(column ai)" "10 500 5 10"
    expect_equal "$(column ai_l2)" "16 1000 10 16"
    expect_equal "$(column ai_dram)" "20 4000 20 20"
    expect_equal "$(column bytes_l3)" "- - - -"
    # At 1 GHz: 2 x 100 dfma, the dense peak of the tensor cores, and 2 x 5000 ffma.
    expect_equal "$(column peak_gflops)" "200 80000 10000 200"
    expect_equal "$(column rel_l1)" "0.5 0.5 0.5 0.25"
    expect_equal "$(column roof)" "DRAM DRAM L2 DRAM"
    expect_contains stdout "L1 8000, L2 2000, DRAM 500 GB/s, FP64 200, FP32 10000, FP16 20000, Matrix FP16 80000 GFLOP/s"
    expect_contains stdout "EXAMPLE GPU"
    expect_contains stderr "laid end to end"

    analyse "$GPU/raw.csv" --roofs "$GPU/raw.csv" --precision sp
    expect_equal "$(column peak_gflops)" "10000 10000 10000 10000"
    expect_contains stderr "no peak for FP64"
    analyse "$GPU/raw.csv" --peak 1000 --dram 100
    expect_contains stdout "DRAM 100 GB/s, peak 1000 GFLOP/s for the whole device"
    expect_error 1 "of a processor's threads" travert carm "$GPU/raw.csv" --roofs "$SOURCE/examples/example-roofs.csv"
}

test_labels_old_units_and_the_classical_roofline() {
    analyse "$GPU/details.csv"
    # 2000 FLOPs a cycle at 1.5 GHz for 1250.5 us, and 600 GB/s.
    expect_equal "$(column flops) $(column bytes) $(column ai)" "3751500000 750300000 5"
    expect_contains stdout "DRAM 1000 GB/s, FP32 15000 GFLOP/s"
    expect_contains stdout "classical roofline"
    expect_contains stderr "smsp__sass_thread_inst_executed_op_dfma_pred_on.sum"

    # A cache's roof says nothing at an intensity over DRAM's bytes.
    analyse "$GPU/details.csv" --roofs "$GPU/raw.csv"
    expect_absent out/carm_rel_l1.csv
}

test_numbers_in_any_locale() {
    need_program python3
    travert dump "$GPU/raw.csv" >wanted
    python3 - "$GPU/raw.csv" <<'END'
import csv, sys
rows = list(csv.reader(open(sys.argv[1])))
for name, thousands, mark, separator in [("de", ".", ",", ","), ("fr", "\u202f", ",", ";"), ("ch", "'", ".", "\t")]:
    marks = str.maketrans({",": thousands, ".": mark})
    with open(name + ".csv", "w", encoding="utf-8") as out:
        out.write("a line of the program's\n" * 300)
        saved = rows[:2] + [row[:8] + [cell.translate(marks) for cell in row[8:]] for row in rows[2:]]
        csv.writer(out, delimiter=separator).writerows(row[::-1] if name == "ch" else row for row in saved)
END
    for locale in de fr ch; do
        travert dump $locale.csv >got
        expect_same got wanted
    done
    sed '5s/"25"/"2,5"/' "$GPU/raw.csv" >mixed.csv
    expect_error 1 "\`2,5\` in dram__bytes.sum of ID 2" travert dump mixed.csv
    # Only the second kernel shows that the first one's mark stands between thousands.
    printf 'ID,Process ID,Kernel Name,gpu__time_duration.sum\n,,,ns\n0,1,a,1.250\n1,1,b,"2,4"\n' >late.csv
    expect_equal "$(travert dump -q late.csv | grep interval | cut -f 7 | xargs)" "1250 1252"
    head -c "$(($(wc -c <"$GPU/raw.csv") - 99))" "$GPU/raw.csv" >short.csv
    expect_error 1 "short.csv:6" travert dump short.csv
}

test_missing_metrics_are_named() {
    grep -v Predicated "$GPU/details.csv" >no-flops.csv
    expect_error 1 "no counter of floating-point operations (found: 750300000 DRAM bytes)" travert carm no-flops.csv
    expect_contains stderr "smsp__sass_thread_inst_executed_op_ffma_pred_on.sum"
    grep -v "DRAM Bandwidth" "$GPU/details.csv" >no-bytes.csv
    expect_error 1 "dram__bytes.sum" travert carm no-bytes.csv
    grep -v FMUL "$GPU/details.csv" >partial.csv
    analyse partial.csv
    expect_contains stderr "FP32 FLOPs are incomplete: the report lacks sm__sass_thread_inst_executed_op_fmul_pred_on.sum"
}

test_rocprof_compute_with_its_roofs() {
    need_feature pcre2
    analyse "$GPU/pmc_perf.csv"
    # 64 x (1000 + 1000 + 2 x 3500 + 1000), and 512 x 1e6.
    expect_equal "$(column flops)" "640000 512000000"
    expect_equal "$(column bytes)" "6400000 640000"
    expect_equal "$(column bytes_shared)" "25600 0"
    # Reads: 100 x 32 + 200 x 128 + 700 x 64. Writes: 400 x 64 + 100 x 32.
    expect_equal "$(column bytes_dram)" "102400 64000"
    expect_equal "$(column roof)" "LDS HBM"
    expect_equal "$(column rel_shared)" "0.625 0.5"
    expect_contains out/carm_roofs.legend.csv '3 "MALL"'
    expect_contains out/carm_roofs.legend.csv '7 "LDS"'
    expect_equal "$(sed -n 2p out/carm_roofs.csv | cut -f 4) $(sed -n 2p out/carm_rel_shared.csv | cut -f 4)" "7.00 0.625000"
    analyse "$GPU" --roofs "$GPU" --machine GPU1
    expect_contains stdout "HBM 1100 GB/s"
    sed 's/16000/"16,000"/' "$GPU/roofline.csv" >grouped.csv
    expect_error 1 "is ambiguous" travert roofs grouped.csv
}

# pass FOLDER PID COUNTER VALUE...: what rocprofv3 writes for one dispatch of one process.
pass() {
    mkdir -p "passes/$1"
    file=passes/$1/$2_counter_collection.csv pid=$2
    shift 2
    echo '"Dispatch_Id","Agent_Id","Process_Id","Kernel_Name","Counter_Name","Counter_Value","Start_Timestamp","End_Timestamp"' >"$file"
    for _ in $(seq $(($# / 2))); do
        echo "1,\"Agent 4\",$pid,\"add(float*, int)\",\"$1\",$2,${pid}000,${pid}640" >>"$file"
        shift 2
    done
}

test_passes_of_rocprofv3_come_together() {
    pass pmc_1 10 SQ_INSTS_VALU_FMA_F32 5.000000
    pass pmc_1 11 SQ_INSTS_VALU_FMA_F32 4 SQ_INSTS_VALU_FMA_F32 6
    pass pmc_2 20 FETCH_SIZE 0.5 SQ_INSTS_VALU_FMA_F32 5
    pass pmc_2 21 FETCH_SIZE 1.5
    pass pmc_3 30 WRITE_SIZE 0.125
    pass pmc_3 31 WRITE_SIZE 1
    analyse passes
    expect_equal "$(column flops), $(column bytes), $(column gflops)" "640 1280, 640 2560, 1 2"
    expect_contains stderr "the report lacks SQ_INSTS_VALU_ADD_F32"
    sed 's/,[^,]*,[^,]*$//' passes/pmc_2/20_* >untimed.csv
    expect_error 1 "no durations" travert carm untimed.csv
}

test_the_carm_tools_gpu_roofs() {
    need_feature pcre2
    travert roofs "$DATA/cases/carm/gpu_roofline.csv" | tr -s ' ' >listed
    expect_contains listed "For the whole device"
    expect_contains listed "Shared L1 L2 Global peak"
    expect_contains listed "gpu cuda dp 19000.00 - 5000.00 1500.00 9700.00"
    cp "$DATA/cases/carm/gpu_roofline.csv" more.csv
    echo "2025-05-07 10:05:00,tensor,fp16_32,1024,1,1,32768,0,mma,19000,0,0,0,5000,0,1500,0,300000,0,0,0" >>more.csv
    analyse "$GPU/raw.csv" --roofs more.csv
    expect_equal "$(column peak_gflops)" "9700 300000 300000 9700"
    expect_error 1 "states none" travert roofs "$GPU/pmc_perf.csv"
}

test_advice_gives_a_whole_roofline() {
    need_feature pcre2
    travert counters --vendor nvidia | sed -n '/^ncu --set/,/PROGRAM/p' >record
    metrics=$(sh -c "ncu() { echo \"\$8\"; }; $(cat record)" | sed 's/regex:[^,]*/sm__ops_path_tensor_src_fp64.sum/')
    { echo "ID,Process ID,Kernel Name,$metrics" && echo "0,1,k,$(echo "$metrics" | sed 's/[^,]*/1/g')"; } >nvidia.csv
    metrics=$(travert counters --vendor amd-gpu | sed -n 's/^pmc: //p' | xargs | tr ' ' ,)
    { echo "Index,KernelName,BeginNs,EndNs,$metrics" && echo "0,k,0,9,$(echo "$metrics" | sed 's/[^,]*/1/g')"; } >amd.csv
    for vendor in nvidia amd; do
        analyse $vendor.csv
        expect_lacks stderr "lacks"
        expect_lacks stderr "not recorded"
        expect_contains stdout "L2 FLOP/B"
        expect_contains stdout "DRAM FLOP/B"
        expect_contains stdout "the cores ask for"
    done
}

test_join_by_name_and_occurrence() {
    need_feature pcre2
    trace_of "void lab::solve<128, double>(double*, int)" "other()" "void lab::solve<64, double>(double*, int)" \
        "void lab::solve<32, double>(double*, int)" "_Z4blurPfi.kd" "blur"
    sed '6s/"400"/"900"/; 6s/"10,000,000"/"30,000,000"/' "$GPU/raw.csv" >counters.csv
    analyse run.txt --kernel-counters counters.csv -o joined.prv
    expect_equal "$(column start_ns), $(column flops)" "0 20000000 40000000, 60000000 20000000 500000000"
    expect_equal "$(column gflops)" "60 6.666666667 100"
    expect_contains stderr "3 kernels of the trace have no partner"
    expect_contains stderr "1 kernels with counters have no partner"
    expect_contains stdout "EXAMPLE GPU"
    analyse joined.prv
    expect_equal "$(column gflops)" "60 6.666666667 100"

    # Short names hide the instances, so their order decides. A second process gets nothing.
    trace_of "solve|2" solve solve
    analyse run.txt --kernel-counters counters.csv
    expect_equal "$(column flops)" "20000000 60000000"
    expect_contains stderr "2 in the trace use a GPU"
    trace_of "void (anonymous namespace)::gemm<16>(float*) [clone .kd]"
    analyse run.txt --kernel-counters "$GPU/pmc_perf.csv"
    expect_equal "$(column flops) $(column peak_gflops)" "512000000 200000"

    trace_of "other()"
    expect_error 1 "none of its kernels is in the trace" travert carm run.txt --kernel-counters counters.csv
    expect_error 1 "--kernel-counters FILE" travert carm run.txt
    expect_error 1 "has no kernels" travert carm run.txt --kernel-counters "$SOURCE/examples/ring.paje"
}

test_sums_hold_over_cuts_and_formats() {
    need_feature pcre2
    need_program python3
    flag=
    if has_feature otf2; then flag=--otf2; fi
    carm_sums.py cuts "$GPU/raw.csv" $flag
    carm_sums.py cuts "$GPU/pmc_perf.csv" $flag
    travert convert -q "$GPU/raw.csv" -o raw.prv
    analyse raw.prv
    expect_equal "$(column peak_gflops), $(column ai_dram)" "200 80000 10000 200, 20 4000 20 20"
}

test_the_page_gets_a_roofline_unasked() {
    expect_status 0 travert view "$GPU/raw.csv" --html page.html
    expect_contains page.html '"machine":"EXAMPLE GPU"'
    trace_of blur
    expect_status 0 travert view run.txt --kernel-counters "$GPU/raw.csv" --html page.html
    expect_contains page.html '"machine":"EXAMPLE GPU"'
}

test_paraver_shows_the_windows() {
    need_feature pcre2
    need_program paramedir
    analyse "$GPU/pmc_perf.csv" -o gpu.prv
    for window in gflops roofs rel_shared; do
        paramedir gpu.prv gpu.carm_$window.cfg shown.csv >log 2>&1
        awk -F '\t' '$4 > 0 { printf "%d %d %.1f\n", $2, $3, $4 }' shown.csv >shown
        sed 1d out/carm_$window.csv | awk -F '\t' '$4 > 0 { printf "%d %d %.1f\n", $2, $3, $4 }' >wanted
        expect_equal "$(wc -l <wanted)" 2
        expect_same shown wanted
    done
}

test_real_reports_give_their_facts() {
    need_feature pcre2
    need_shared
    need_program python3
    real=$SHARED/gpu-counters/data
    roofline_facts.py "$real" >count
    [ "$(cat count)" -ge 100 ] || fail "only $(cat count) facts are checked"
    for report in ncu-gemm-raw-base ncu-gemm-raw-scaled; do
        analyse "$real/$report.csv"
        expect_equal "$(column flops | xargs printf '%.4g\n' | xargs)" "2.147e+09 2.147e+09 2.147e+09 2.147e+09"
    done
    travert dump "$real/ncu-gemm-details.csv" >wanted
    for locale in en_US de_DE; do
        travert dump "$real/ncu-gemm-details-$locale.csv" >got
        expect_same got wanted
    done
    expect_error 1 "op_ffma_pred_on.sum" travert carm "$real/ncu-gemm-details.csv" -d out
    expect_error 1 "SQ_INSTS_VALU_FMA_F32" travert carm "$real/v3_fetch_counter_collection.csv" -d out
    expect_error 1 "dram__bytes.sum" travert carm "$real/kineto-cupti-counters.json.gz" -d out
}

# counters_for TRACE: a report in which the trace's Nth kernel has N FLOPs and a name without namespaces or arguments.
counters_for() {
    travert dump -q "$1" | python3 -c 'import re, sys
rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
kernels = sorted((int(row[0]), int(row[6]), row[5]) for row in rows if row[3:5] == ["interval", "GPU kernel"])
print("ID,Process ID,Kernel Name,smsp__sass_thread_inst_executed_op_fadd_pred_on.sum,dram__bytes.sum")
with open("wanted", "w") as wanted:
    for n, (start, end, name) in enumerate(kernels, 1):
        short = re.split(r"[<(]|\.kd", name.replace("(anonymous namespace)", ""))[0].split("::")[-1].split()[-1]
        print(f"{n},1,{short},{n},1")
        print(n, end - start, file=wanted)'
}

test_join_to_real_traces() {
    need_shared
    need_feature pcre2
    need_feature sqlite
    need_program python3
    for trace in nsys/data/julia-2023.sqlite.gz rocprof/data/v3-llama rocprof/data/v1/results.csv \
        chrome/data/kineto-cuda-alexnet.json.gz; do
        counters_for "$SHARED/$trace" >counters.csv
        analyse "$SHARED/$trace" --kernel-counters counters.csv
        expect_lacks stderr "no partner"
        column flops | tr ' ' '\n' >counted
        column duration_ns | tr ' ' '\n' | paste -d ' ' counted - | sort -n >got
        expect_same got wanted
    done

    # Two real runs of AlexNet, whose versions of cuDNN chose some other kernels.
    analyse "$SHARED/$trace" --kernel-counters "$SHARED/gpu-counters/data/kineto-cupti-counters.json.gz"
    expect_contains stdout "57 kernels"
    expect_contains stderr "22 kernels of the trace have no partner"
    expect_contains stderr "20 kernels with counters have no partner"
}

run_tests "$@"
