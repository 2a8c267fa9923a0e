#!/bin/sh
# Perfetto's track events. The small traces are written by field numbers; see make_protobuf.py.
. "$(dirname "$0")/harness.sh"

# packets [FILE]: each line of standard input is one packet.
packets() {
    sed 's/.*/1{&}/' | make_protobuf.py >"${1:-t.pb}"
}

# converts [INPUT...]: the Paraver trace is sound, and `stderr` has the findings.
converts() {
    [ $# -gt 0 ] || set -- t.pb
    travert dump -q "$@" >dumped
    expect_status 0 travert convert "$@" -o t.prv
    prv_audit.py check t.prv >audit || fail "$(cat audit)"
}

converts_quietly() {
    converts "$@"
    expect_equal "$(cat stderr)" ""
}

# expect_events: standard input has each event of `dumped`, without its CPU and in order of time.
expect_events() {
    cat >expected
    grep -v '^#' dumped | cut -f 1,2,4- | tr '\t' ' ' | sed 's/ @top//' | sort -s -n -k 1,1 >found
    expect_same found expected
}

THREADS='60{1:1 3{1:10 6:"p"}}
60{1:2 4{1:10 2:11 5:"a"}}
60{1:3 4{1:10 2:12 5:"b"}}'

test_samples_have_their_facts() {
    need_shared
    for sample in chromium.pftrace.gz writer-reference.pftrace no-events.pftrace; do
        converts "$SHARED/perfetto/data/$sample"
        expect_lacks stderr warning
        perfetto_facts.py "$SHARED/perfetto/data/FACTS.tsv" "$sample" dumped
    done
}

test_a_trace_without_events_converts() {
    echo '10:1 1{1:0 2{1:5}}
10:1 7{}' | packets
    converts
    expect_contains stderr "has no track events"
    expect_contains stderr "1 ftrace bundles"
    expect_contains stderr "1 packets hold samples, statistics"
}

test_other_protobuf_is_refused() {
    echo '1{1:1 2:"/host:CPU" 3{1:7 2:"python" 4{1:1 3:500}}}' | make_protobuf.py >run.xplane.pb
    expect_status 1 travert info run.xplane.pb
    expect_lacks stderr "of Perfetto's"
    expect_status 1 travert info --from perfetto run.xplane.pb
    printf '\nxP1 is a line of text\n' >text
    expect_status 1 travert info text
    expect_lacks stderr "cut short"
}

test_state_belongs_to_a_sequence() {
    packets <<END
$THREADS
10:1 13:1 42:1 59{11{11:2}}
10:2 13:1 59{11{11:3}} 12{2{1:1 2:"other"}}
8:10 13:2 11{9:1 10:1 3:1 3:2} 12{2{1:1 2:"one"} 1{1:1 2:"x"} 1{1:2 2:"y"}} 10:1
8:20 13:2 11{9:3 10:1} 10:2
8:25 13:2 11{9:2} 10:2
8:30 13:3 59{11{11:2}} 12{2{1:1 2:"two"}} 11{9:3 10:1} 10:1
8:40 13:2 11{9:2} 10:1
END
    converts_quietly
    expect_events <<'END'
10 p/a push Slice one Category=[x,y]
20 p/b point Instant other -
30 p/a point Instant two -
40 p/a pop Slice one
END
}

test_what_follows_a_loss_is_counted() {
    packets <<END
$THREADS
10:1 13:3 8:1 12{2{1:1 2:"old"}} 11{9:3 11:2 10:1}
10:1 13:2 8:2 42:1 11{9:3 11:2 10:1}
10:1 13:2 8:3 11{9:3 11:2 10:1}
10:1 13:3 8:4 11{9:3 11:2 10:1}
10:1 8:5 58:70 11{9:3 11:2}
END
    converts
    expect_contains stderr "1 gaps show where"
    expect_contains stderr "2 events need what dropped packets held"
    expect_contains stderr "1 interned names or texts are used but not defined"
    expect_contains stderr "1 events have no time"
    expect_events <<'END'
1 p/a point Instant old -
4 p/a point Instant (unnamed) -
END
}

# Clock 64 counts microseconds by differences, and is tied to the boot clock only through the monotonic one.
test_clocks_follow_their_snapshots() {
    packets <<END
10:1 6{1{1:6 2:1000000} 1{1:3 2:400000}}
$THREADS
10:2 13:1 8:0 59{58:64 11{11:2}} 6{1{1:3 2:500007} 1{1:64 2:500 3:1 4:1000} 1{1:65 2:500 4:1000}}
10:3 13:1 59{58:64 11{11:2}} 6{1{1:6 2:2000000} 1{1:64 2:0 3:1}}
10:2 8:2 11{9:3 23:"a"}
10:2 8:3 60{1:9}
10:3 8:5 11{9:3 23:"e"}
10:2 8:600000 58:3 11{9:3 23:"c"}
10:2 8:1 11{9:3 23:"b"}
10:2 8:700 58:65 11{9:3 23:"d"}
END
    converts_quietly
    expect_equal "$(awk '$4 == "point" { print $6 $1 }' dumped | xargs)" "a1102007 b1106007 c1200000 d1300007 e2000005"
}

test_counters_are_levels() {
    packets <<END
$THREADS
60{1:4 5:2 8{1:1 4:1000 5:1}}
60{1:5 5:1 2:"GPU 0"}
60{1:6 5:5 2:"load" 8{6:"%"}}
10:1 13:1 59{11{11:2 31:4}} 8:1 11{9:1 23:"f" 12:5}
10:1 8:2 11{9:2 12:2 45:6 46:0.25}
10:1 8:3 11{9:4 11:6 30:-3}
10:1 13:1 8:4 11{9:4 11:4 30:9}
10:1 8:5 11{9:4 11:6 44:1.5e300}
END
    converts
    expect_events <<'END'
1 p/a sample thread_time=5000
1 p/a push Slice f
2 p sample GPU 0 load=0.25
2 p/a sample thread_time=7000
2 p/a pop Slice f
3 p sample GPU 0 load=-3
4 p/a sample thread_time=9000
5 p sample GPU 0 load=15e299
END
}

test_a_flows_id_may_be_used_again() {
    packets <<END
$THREADS
10:2 8:20 11{9:3 11:3 47=18446744073709551615}
10:2 8:50 11{9:3 11:3 48=18446744073709551615}
10:2 8:60 11{9:3 11:3 48=18446744073709551615}
10:2 8:70 11{9:3 11:3 36:5}
10:1 8:5 11{9:3 11:2 48=18446744073709551615}
10:1 8:10 11{9:3 11:2 47=18446744073709551615}
10:1 8:30 11{9:3 11:2 48=18446744073709551615}
10:1 8:40 11{9:3 11:2 47=18446744073709551615}
10:1 8:70 11{9:3 11:2 42:5}
END
    converts_quietly
    expect_equal "$(awk '$4 == "message" { print $1 "-" $NF }' dumped | sort -n | xargs)" "10-20 20-30 40-50 70-70"
}

test_descriptors_may_be_late_or_repeat() {
    packets <<END
10:2 8:30 11{9:2 11:18446744073709551615}
10:1 13:1 8:10 12{2{1:1 2:"f"}} 11{9:1 11:18446744073709551615 10:1}
10:1 13:1 8:20 11{9:4 11:7 30:2}
60{1:18446744073709551615 5:1 2:"worker"}
60{1:7 5:1 2:"bytes" 8{4:1024}}
$THREADS
60{1:1 3{1:10 6:""}}
60{1:2 4{1:10 2:11 5:"renamed"}}
10:1 8:40 11{9:3 11:2 23:"i"}
10:1 8:50 11{9:3 11:99 23:"stray"}
END
    converts_quietly
    expect_events <<'END'
10 p/worker push Slice f
20 p sample bytes=2048
30 p/worker pop Slice f
40 p/renamed point Instant i -
50 global/stray point Instant stray -
END
}

test_async_tracks_share_rows() {
    {
        echo "$THREADS"
        seq 100 399 | awk '{ print "60{1:" $1 " 5:1 2:\"load\"}"
            print "10:1 8:" 10 * $1 " 11{9:1 11:" $1 " 23:\"get\" 4{10:\"n\" 4:" $1 "}}"
            print "10:1 8:" 10 * $1 + 15 " 11{9:2 11:" $1 "}" }'
    } | packets
    converts_quietly
    expect_equal "$(grep -c 'role=thread' dumped)" $((2 + 64 + 2))
    expect_equal "$(grep -c '	n=' dumped)" 300
    travert convert t.pb -o t.csv
    expect_equal "$(grep -c '^get,.*,0.000000015,' t.csv)" 300
}

test_annotations_are_fields_but_never_the_environment() {
    packets <<END
$THREADS
10:1 8:1 12{3{1:1 2:"key"} 29{1:1 2:"text"}} 11{9:3 11:2 23:"i" 4{1:1 17:1} 4{10:"n" 4:-2} 4{10:"x" 5:0.5} 4{10:"b" 2:1}}
10:1 8:2 11{9:3 11:2 23:"i" 4{10:"env" 6:"KEY=secret"} 4{10:"process" 11{10:"KEY" 6:"secret"}} 4{10:"j" 9:"[secret]"}}
END
    converts_quietly
    expect_events <<'END'
1 p/a point Instant i - key="text" n=-2 x=0.5 b=1
2 p/a point Instant i -
END
}

test_legacy_events() {
    packets <<'END'
10:1 13:1 43{1:10 6:"p"}
10:1 44{1:10 2:11 5:"a" 6:100}
10:1 11{1:1 23:"f" 6{2:66}}
10:1 11{1:1 23:"x" 6{2:88 3:2 8:7 13:2}}
10:1 11{16:103 23:"y" 6{2:82 19:12 8:7 13:1}}
10:1 11{1:3 6{2:69}}
10:1 11{1:1 23:"load" 6{2:98 6:1}}
10:1 11{1:1 23:"queue" 6{2:67} 4{10:"length" 4:3}}
10:1 11{1:1 23:"load" 6{2:101 6:1 19:12}}
10:1 11{1:1 23:"thread_name" 6{2:77 19:12} 4{10:"name" 6:"b"}}
10:1 11{1:1 23:"object" 6{2:78}}
END
    converts_quietly
    expect_events <<'END'
101000 p/a push Slice f
102000 p/a interval Slice (X) x 104000
102000 p/a message Flow (legacy) - p/b 0 0 103000
103000 p/b point Instant y -
105000 p/a pop Slice f
106000 p/async interval Async slice load 108000
107000 p sample queue length=3
END
}

# rank NAME BOOT: a recording whose ids are those of every other, on a machine that booted at BOOT.
rank() {
    packets "$1.pftrace" <<END
10:1 6{1{1:6 2:100} 1{1:1 2:$(($2 + 100))}}
10:1 33{}
10:2 13:1 42:1 60{1:1 3{1:10 6:"$1"}}
10:2 60{1:2 4{1:10 2:10 5:"main"}} 12{2{1:1 2:"$1"}}
50z{1{10:2 13:2 8:200 11{9:1 11:2 10:1 47=1}} 1{10:2 13:2 8:300 11{9:2 11:2}}}
END
}

test_ranks_join_on_one_clock() {
    rank one 1700000000000000000
    rank two 1700000005000000000
    mkdir run
    gzip <two.pftrace >run/two.pftrace.gz
    cp one.pftrace run
    cat one.pftrace two.pftrace >joined
    for inputs in 'one.pftrace run/two.pftrace.gz' run joined; do
        # shellcheck disable=SC2086 # several files
        converts_quietly $inputs
        expect_events <<'END'
200 one/main push Slice one
300 one/main pop Slice one
5000000200 two/main push Slice two
5000000300 two/main pop Slice two
END
    done
    gzip <joined | travert dump - >piped
    expect_same piped dumped
}

test_joined_traces_without_a_configuration_may_reuse_uuids() {
    for pid in 1 2; do
        packets "$pid.pb" <<END
60{1:1 3{1:$pid 6:"p$pid"}}
60{1:2 5:1 2:"t"}
10:1 8:5 11{9:3 11:2 23:"i"}
END
    done
    cat 1.pb 2.pb >t.pb
    converts_quietly
    expect_events <<'END'
5 p1/t point Instant i -
5 p2/t point Instant i -
END
}

test_a_cut_trace_keeps_its_whole_packets() {
    packets whole.pb <<END
$THREADS
10:1 13:1 59{58:64 11{11:2}} 6{1{1:6 2:9000} 1{1:64 2:0 3:1}}
8:1 13:2 11{9:3 23:"kept"} 10:1
8:1 13:2 11{9:3 23:"cut"} 10:1
END
    head -c $(($(wc -c <whole.pb) - 2)) whole.pb >t.pb
    expect_error 1 "the file is cut short" travert info t.pb
    converts --keep-going t.pb
    echo '9001 p/a point Instant kept -' | expect_events
}

# As rocprofv3 writes them: all calls, then all copies, then all kernels, each with its end right after it.
test_amds_gpu_work_maps_as_extraes() {
    packets <<END
$THREADS
60{1:4 5:1 2:"COMPUTE AGENT [2] QUEUE [1] (GPU)"}
60{1:5 5:1 2:"COPY to AGENT [0] THREAD [0] (CPU)"}
60{1:6 5:1 2:"HIP Activity Device 3, Queue 4"}
10:1 8:0 11{9:1 11:2 22:"marker_api" 23:"step" 47=90}
10:1 8:10 11{9:1 11:2 22:"hip_api" 23:"hipLaunchKernel" 47=91 4{10:"begin_ns" 3:10} 4{10:"corr_id" 3:1}}
10:1 8:20 11{9:2 11:2}
10:1 8:30 11{9:1 11:2 22:"hip_api" 23:"hipMemcpy" 47=92}
10:1 8:31 11{9:1 11:2 22:"hsa_api" 23:"hsa_amd_memory_async_copy" 47=93}
10:1 8:32 11{9:2 11:2}
10:1 8:70 11{9:2 11:2}
10:1 8:99 11{9:2 11:2}
10:1 8:50 11{9:1 11:5 22:"memory_copy" 23:"MEMORY_COPY_DEVICE_TO_HOST" 47=93 4{10:"src_agent" 6:"Agent-2"} 4{10:"copy_bytes" 3:64}}
10:1 8:60 11{9:2 11:5}
10:1 8:25 11{9:1 11:4 22:"kernel_dispatch" 23:"gemm" 47=91 4{10:"corr_id" 3:1}}
10:1 8:45 11{9:2 11:4}
10:1 8:80 11{9:1 11:6 22:"device_hip" 23:"ncclDevKernel_Generic"}
10:1 8:90 11{9:2 11:6}
END
    converts_quietly
    expect_equal "$(grep -o 'HIP-D[0-9]*.S[0-9]*' t.row | sort | xargs)" "HIP-D2.S1 HIP-D2.S1000 HIP-D3.S4"
    expect_equal "$(awk -F: '$1 == 1 && $8 != 0 && $8 != 2 { print $6 "-" $7 ":" $8 }' t.prv | sort -n | xargs)" \
        "0-10:1 10-20:32 20-30:1 25-45:1 30-70:17 50-60:17 70-99:1 80-90:13"
    expect_equal "$(awk -F: '$1 == 3 { print $6 "-" $12 ":" $14 ":" $15 }' t.prv | xargs)" "10-25:0:55001 31-50:64:55002"
    expect_lacks t.pcf begin_ns
}

run_tests "$@"
