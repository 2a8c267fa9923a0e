#!/bin/sh
# The commands in the README, the docs and the pages run. tdl.sh runs those of the tutorial and of travert-tdl(1).
. "$(dirname "$0")/harness.sh"

# The files that the examples name, in the current folder.
lay_out_files() {
    ln -s "$SOURCE/examples" examples
    cp examples/example-roofs.csv roofs.csv
    cp roofs.csv mn5.csv
    for name in run.paje paje.trace out.trace; do cp examples/ring.paje $name; done
    make_paje sorted 2 40000 | zstd -q >run.paje.zst
    for name in run app traces; do
        for part in traces traces.def traces.otf2; do cp -R "examples/kernels/$part" "$name${part#traces}"; done
    done
    for name in run 16-ranks 32-ranks 64-ranks; do cp "$DATA/carm/tiny.prv" $name.prv; done
    sed 's/Region$/User function/' "$DATA/carm/tiny.pcf" >run.pcf
    cp "$DATA/carm/Region_tiny.csv" Kernels_run.csv
    printf 'time,watts\n0,180\n0.01,210\n' >power.csv
    printf 'job_id,starting_time,finish_time\n7,1,3\n' >jobs.csv
    printf 'worker,job,start,end,fp,ld,st\nw0,fft,1,3,800,60,40\n' >tasks.csv
    sed -n '/^tdl 1;/,/^on row/p' "$SOURCE/docs/carm.md" >tasks.tdl
    printf '<trace enabled="yes"><mpi enabled="yes"><counters enabled="yes"/></mpi>%s</trace>\n' \
        "$(travert counters)" >extrae.xml
    mkdir -p build ovni/thread
    sample chrome | gzip >rank0.json.gz
    sample strace >ls.strace
    sample ninja >build/.ninja_log
    sample litl >run.litl
    sample ovni >ovni/thread/stream.obs
    echo '{"ovni": {"finished": 1, "loom": "n1", "pid": 5, "tid": 6}}' >ovni/thread/stream.json
    lay_out_gpu_files
    make_ctf.py calls lttng-run
    sed 's/.*/1{&}/' <<'END' | make_protobuf.py >run.pftrace
60{1:2 4{1:10 2:11}}
10:1 8:5 11{9:3 11:2 23:"mark"}
END
    chmod -R u+w run app traces ./*.*
}

lay_out_gpu_files() {
    for name in gemm kernels; do cp "$DATA/gpu/raw.csv" $name.csv; done
    python3 -c 'import sqlite3, sys; sqlite3.connect("run.sqlite").executescript(sys.stdin.read())' <<'END'
create table StringIds (id integer primary key, value);
insert into StringIds values (1, 'blur');
create table CUPTI_ACTIVITY_KIND_KERNEL (start, end, globalPid, deviceId, streamId, correlationId, demangledName);
insert into CUPTI_ACTIVITY_KIND_KERNEL values (25, 30, 0x7000000, 0, 7, 5, 1);
END
    cp run.sqlite rank0.sqlite
    mkdir out
    printf '%s\n' Domain,Function,Process_Id,Thread_Id,Correlation_Id,Start_Timestamp,End_Timestamp \
        HIP_RUNTIME_API,hipMalloc,7,7,2,10,20 >out/7_hip_api_trace.csv
}

sample() {
    tail -q -n +2 "$SOURCE"/tests/fuzz/corpus/*/"good-$1-1"
}

# Prints a line for each example, without the commands that record traces, need a cluster or take a minute.
examples_in() {
    awk '
        function finish() { if (example) print example; example = ""; inside = 0 }
        /^\.Sh / { in_examples = $2 == "EXAMPLES" }
        /^```(sh|console)$/ || (in_examples && /^\.Bd/) { inside = 1; next }
        /^```$/ || /^\.Ed/ { finish() }
        in_examples && sub(/^\.Dl /, "") { inside = alone = 1 }
        inside {
            gsub(/\\\(aq/, "\047"); gsub(/\\e/, "\\"); sub(/^\$ /, ""); sub(/  +# .*/, "")
            command = command $0
            if (sub(/\\$/, "", command) || command ~ /\|$/) next
            sub(/^ssh cluster /, "", command)
            if (command ~ /^(travert|zstdcat|eval) / && command !~ /roofs measure|part\*/)
                example = example command "; "
            command = ""
            if (alone) { alone = 0; finish() }
        }' "$@"
}

# run_examples LEAST FILE...
run_examples() {
    for feature in otf2 xml pcre2 sqlite babeltrace; do need_feature $feature; done
    need_program python3
    need_program zstd
    least=$1
    shift
    mkdir files
    (cd files && lay_out_files)
    examples_in "$@" >list
    [ "$(wc -l <list)" -ge "$least" ] || fail "the examples were not found"
    while read -r example; do
        rm -rf copy
        cp -R files copy
        # `| head` ends its writer with SIGPIPE.
        (cd copy && bash -e -o pipefail -c "$example" >/dev/null </dev/null) || [ $? -eq 141 ] || fail "$example"
    done <list
}

test_the_pages() {
    for page in "$SOURCE"/man/*.1; do
        [ "${page##*/}" = travert-tdl.1 ] || set -- "$@" "$page"
    done
    run_examples 30 "$@"
}

test_the_docs() {
    for page in "$SOURCE"/docs/*.md; do
        [ "${page##*/}" = tutorial.md ] || set -- "$@" "$page"
    done
    run_examples 15 "$SOURCE/README.md" "$@"
}

run_tests "$@"
