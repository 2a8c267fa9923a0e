#!/bin/sh
# What travert stats opens with: efficiencies, regions and waits.
. "$(dirname "$0")/harness.sh"

# The last output, with single blanks.
expect_line() {
    tr -s ' ' <stdout | sed 's/^ //' | grep -qxF -e "$1" || fail "no line '$1' in: $(cat stdout)"
}

# expect_efficiencies TRACE PARALLEL BALANCE COMMUNICATION: also after its conversion.
expect_efficiencies() {
    travert convert -q "$1" -o converted.prv
    for trace in "$1" converted.prv; do
        expect_status 0 travert stats "$trace"
        expect_equal "$(sed -n '2,4s/^[^0-9]*\([0-9.]*\) %.*/\1/p' stdout | xargs) of $1" "$2 $3 $4 of $1"
        [ "$(wc -l <stdout)" -le 48 ] || fail "$1 takes more than a screen"
        expect_equal "$(awk 'length > 100' stdout)" ""
    done
}

# These and the next test's figures are those of BasicAnalysis 0.3.6.
test_efficiencies_of_extrae_traces() {
    need_shared
    data=$SHARED/paraver/data
    expect_efficiencies "$data"/extrae-2apps-uncore-cut/*.prv 91.22 91.85 99.30
    expect_efficiencies "$data"/extrae-hybrid-btmz-bad-header/*.prv 14.69 62.56 23.49
    expect_efficiencies "$data"/extrae-mpi-cgpop-cut/*.prv 78.69 81.43 96.63
    expect_efficiencies "$data"/extrae-mpi-epoch-gz/*.prv.gz 99.38 99.76 99.62
    expect_efficiencies "$data"/extrae-mpi-pi-2024/*.prv 93.46 93.92 99.50
    expect_efficiencies "$data"/legacy-2004-type4/*.prv 29.26 92.41 31.66
    expect_efficiencies "$data"/dimemas-sendrecv/*.prv 45.09 97.17 46.40
}

test_efficiencies_of_other_traces() {
    need_shared
    expect_efficiencies "$SHARED/paje/data/generated/smpi-flat.trace" 60.84 92.59 65.71
    expect_efficiencies "$SHARED/paje/data/eztrace-collectives.trace" 32.72 43.61 75.02
    need_feature otf2
    expect_efficiencies "$SHARED/otf2/data/scorep7-mpi-papi" 1.36 89.06 1.53
    expect_efficiencies "$SHARED/otf2/data/scorep4-mpi-cuda" 44.22 66.12 66.87
    expect_efficiencies "$SHARED/otf2/data/scorep7-mpi-openmp" 85.74 95.55 89.74
    expect_contains stdout "running 85.7 %"
}

# BasicAnalysis refuses a GPU beside OpenMP.
test_conversion_keeps_the_efficiencies_of_tasks_and_streams() {
    need_shared
    need_feature otf2
    trace=$SHARED/otf2/data/scorep1-openmp-tasks
    travert convert -q "$trace" -o converted.prv
    travert stats -q "$trace" | head -n 4 >before
    travert stats -q converted.prv | head -n 4 >after
    expect_contains before "Parallel efficiency"
    expect_same before after
}

# Makes t.txt, of ranks r0 to r2, from lines in the text form without its second column of marks, or these:
#   call RANK NAME FROM TO
#   message SENDER RECEIVER SENT RECEIVED
#   meet RANK NAME FROM TO OPERATION COMMUNICATOR ROOT [PROPERTY...]
three_ranks() {
    {
        cat <<'END'
def trace start=0
def container r0 role=process number=0
def container r1 role=process number=1
def container r2 role=process number=2
def state S priority=1
def link L
def communicator world members: r0 r1 r2
def communicator pair members: r0 r1
def value main state=S activity=running
def value solve state=S activity=running
END
        cat
    } | awk -v OFS='\t' '
        BEGIN { print "# travert text 2" }
        $1 == "call" || $1 == "meet" {
            print $4, $2, "00", "push", "S", $3
            if ($1 == "meet") {
                line = $4 OFS $2 OFS "00" OFS "collective" OFS $6 OFS $7 OFS $8 OFS 0 OFS 0
                for (i = 9; i <= NF; i++) line = line OFS $i
                print line
            }
            print $5, $2, "00", "pop", "S", $3
            next
        }
        $1 == "message" {
            print $4, $2, "00", "send", "L", "-", $3, 8, 0, NR, 0
            print $5, $3, "00", "receive", "L", "-", $2, 8, 0, NR, 0
            next
        }
        $1 == "def" { $1 = sprintf("#%08d", ++definitions); print; next }
        { $2 = $2 OFS "00"; print }
        END { print "#end" }' >t.txt
}

# expect_waits TRACE ROW...: each has the kind, the call, the region, who waits, for whom, and how long.
expect_waits() {
    travert stats -q --csv --per-container "$1" |
        awk -F, '$1 == "late_sender" || $1 == "collective_wait" { print $1, $2, ($3 ? $3 : "-"), $4, $5, $8 }' |
        sed 's/^late_sender/sender/; s/^collective_wait/member/' | sort >found
    shift
    printf '%s\n' "$@" | sort >expected
    expect_same found expected
}

test_efficiencies_without_start_up_and_shut_down() {
    three_ranks <<'END'
call r0 MPI_Init 0 100
call r0 solve 100 700
call r0 MPI_Finalize 700 1000
call r1 MPI_Init 0 200
call r1 solve 200 400
call r1 MPI_Finalize 400 1000
call r2 MPI_Init 0 200
call r2 solve 200 300
call r2 MPI_Finalize 300 900
call r2 main 900 1000
END
    expect_status 0 travert stats t.txt
    expect_line "Parallel efficiency 33.33 % 53.33 %"
    expect_line "Load balance 55.56 % 53.33 %"
    expect_line "Communication efficiency 60.00 % 100.00 %"
    expect_line "Duration 1.000 us from 200 ns on, 500 ns"
    expect_line "solve 3 900 ns 30.0 100 ns 300 ns 600 ns r0"
    expect_status 0 travert stats --csv --all t.txt
    expect_line efficiency,inner,parallel,,,3,500,,,53.3333
    expect_line region_least,S,solve,r2,,,,100,,
}

# Two streams overlap on device 0, which so runs for 600 ns. Device 1 runs for 200, and the host for 400.
test_a_device_counts_once() {
    three_ranks <<'END'
def container host role=thread parent=r0
def container gpu0:1 role=stream parent=r0
def container gpu0:2 role=stream parent=r0
def container gpu1:1 role=stream parent=r0
def value gemm state=S paradigm=cuda operation=kernel
call host main 0 400
call host cudaDeviceSynchronize 400 1000
call gpu0:1 gemm 100 500
call gpu0:2 gemm 300 700
call gpu1:1 gemm 700 900
END
    expect_efficiencies t.txt 40.00 66.67 60.00
    expect_line "Parallel efficiency 40.00 % 45.83 %"
    expect_line "These are over the 1 thread and 2 devices with any computation."
}

test_late_senders() {
    three_ranks <<'END'
1 r0 push S solve
call r0 MPI_Recv 100 450
call r0 MPI_Waitall 500 900
call r0 MPI_Recv 1000 1010
call r0 MPI_Recv 1100 1200
call r0 MPI_Probe 1300 1420
call r0 MPI_Recv 1420 1430
call r0 MPI_Recv 1500 1600
2000 r0 pop S solve
call r1 MPI_Send 400 410
message r1 r0 400 450
call r1 MPI_Send 600 610
message r1 r0 600 900
call r2 MPI_Send 700 710
message r2 r0 700 890
call r1 MPI_Send 800 810
message r1 r0 800 1010
call r2 MPI_Send 1200 1210
message r2 r0 1200 1200
call r1 MPI_Send 1400 1410
message r1 r0 1400 1430
call r0 MPI_Recv 1601 1602
call r2 MPI_Send 1605 1610
message r2 r0 1605 1600
END
    # The message at 800 is for a later call, that at 1200 takes no time, and the last has a clock ahead.
    expect_waits t.txt "sender MPI_Recv solve r0 r1 300" "sender MPI_Waitall solve r0 r2 200" \
        "sender MPI_Recv solve r0 r2 200" "sender MPI_Probe solve r0 r1 100"
    expect_status 0 travert stats t.txt
    expect_line "MPI_Recv solve 500 ns 8.3 r1 60 %, r2 40 %"
}

test_late_members_of_collectives() {
    three_ranks <<'END'
meet r0 MPI_Allreduce 100 400 allreduce world -
meet r1 MPI_Allreduce 150 400 allreduce world -
meet r2 MPI_Allreduce 400 400 allreduce world -
meet r0 MPI_Bcast 500 620 bcast world r1
meet r1 MPI_Bcast 600 700 bcast world r1
meet r2 MPI_Bcast 610 620 bcast world r1
meet r0 MPI_Reduce 800 950 reduce world r0
meet r1 MPI_Reduce 810 940 reduce world r0
meet r2 MPI_Reduce 900 910 reduce world r0
meet r0 MPI_Barrier 1000 1100 barrier pair -
meet r1 MPI_Barrier 1040 1100 barrier pair -
meet r0 MPI_Barrier 1100 1200 barrier world -
meet r1 MPI_Barrier 1190 1200 barrier world -
meet r2 MPI_Barrier 1050 1200 barrier world -
meet r0 MPI_Ibarrier 1300 1310 barrier world - @request=1 @end=1600
call r0 MPI_Wait 1400 1600
meet r1 MPI_Ibarrier 1300 1310 barrier world - @request=1 @end=1700
call r1 MPI_Wait 1690 1700
meet r2 MPI_Ibarrier 1550 1560 barrier world - @request=1 @end=1600
call r2 MPI_Wait 1560 1600
END
    expect_waits t.txt "member MPI_Allreduce - r0 r2 300" "member MPI_Allreduce - r1 r2 250" \
        "member MPI_Bcast - r0 r1 100" "member MPI_Reduce - r0 r2 100" "member MPI_Barrier - r0 r1 130" \
        "member MPI_Barrier - r2 r1 140" "member MPI_Wait - r0 r2 150"
    # Paraver has arguments in place of collectives, and no requests.
    grep -v MPI_Wait found >blocking
    travert convert -q t.txt -o t.prv
    IFS='
'
    # shellcheck disable=SC2046
    expect_waits t.prv $(cat blocking)
}

# Rank 2 comes 60 ns late to each of ten barriers. The cut begins while the others wait in the third.
test_a_late_rank_in_a_cut() {
    for meeting in "barrier world -" ""; do
        for i in 0 1 2 3 4 5 6 7 8 9; do
            for rank in r0:20 r1:20 r2:80; do
                echo "call ${rank%:*} solve ${i}00 $i${rank#*:}"
                echo "$([ -n "$meeting" ] && echo meet || echo call) ${rank%:*} MPI_Barrier $i${rank#*:} ${i}90 $meeting"
            done
        done | three_ranks
        expect_waits t.txt "member MPI_Barrier - r0 r2 600" "member MPI_Barrier - r1 r2 600"
        travert cut -q t.txt --begin 250ns -o cut.tvs
        travert stats --csv cut.tvs >stats.csv
        # Seven are whole, and up to 30 ns of the third are left.
        awk -F, '$1 == "collective_wait" { sum += $8; if ($5 != "r2") exit 1 } END { exit sum < 840 || sum > 900 }' stats.csv ||
            fail "$(cat stats.csv)"
    done
}

test_waits_agree_with_otf2_print() {
    need_shared
    need_feature otf2
    need_program otf2-print python3
    for name in scorep7-mpi-openmp scorep7-mpi-papi scorep2-mpi-nonblocking scorep4-mpi-cuda; do
        anchor=$SHARED/otf2/data/$name/traces.otf2
        travert stats --csv --per-container "$anchor" >stats.csv
        wait_audit.py "$anchor" stats.csv
    done
}

# As Extrae wrote them in 2004: a send within a reduction, which has another event type. Counts are read on
# entering and leaving, and belong to what came before.
test_time_and_counts_go_to_the_innermost_region() {
    cat >t.pcf <<'END'
EVENT_TYPE
9 50000001 MPI Point-to-point
VALUES
1 MPI_Send

EVENT_TYPE
9 50000002 MPI Collective Comm
VALUES
9 MPI_Reduce

EVENT_TYPE
0 60000019 User function
VALUES
1 solve

EVENT_TYPE
7 42000050 PAPI_TOT_INS [Instructions]
7 42000059 PAPI_TOT_CYC [Cycles]
END
    cat >t.prv <<'END'
#Paraver (01/01/2024 at 10:00):1000_ns:0:1:1(1:0)
1:0:1:1:1:0:400:1
2:0:1:1:1:0:60000019:1
1:0:1:1:1:400:1000:13
2:0:1:1:1:400:50000002:9:42000050:3000:42000059:1000
2:0:1:1:1:500:50000001:1
2:0:1:1:1:950:50000001:0:42000050:100:42000059:400
2:0:1:1:1:1000:50000002:0:60000019:0
END
    expect_status 0 travert stats t.prv
    expect_line "solve 1 400 ns 40.0 400 ns 400 ns 400 ns THREAD 1.1.1"
    expect_line "MPI_Reduce 1 150 ns 15.0 150 ns 150 ns 150 ns THREAD 1.1.1"
    expect_line "solve 3.00 3000 1000"
    expect_line "MPI_Send 0.25 100 400"
    expect_status 0 travert stats --csv t.prv
    expect_line "state,MPI Collective Comm,MPI_Reduce,,,1,600,150,,"
    expect_line "state,MPI Point-to-point,MPI_Send,,,1,450,450,,"
}

test_a_power_has_an_energy() {
    printf 'time,package (mW),fan\n0,100000,5\n1,200000,5\n3,0,5\n' >power.csv
    expect_status 0 travert stats power.csv
    expect_line "package (mW) 166.7 k 500 J"
    expect_line "fan 5"
    expect_status 0 travert stats --csv power.csv
    expect_line "energy,package (mW),,,,,,,,500"
}

test_what_is_left_out_is_counted() {
    seq 1 300 | awk '{ print "call r0 f" $1, $1 * 1000, $1 * 1001 }' | three_ranks
    expect_status 0 travert stats t.txt
    expect_contains stdout 'no state has the activity "running"'
    expect_contains stdout f291
    expect_lacks stdout f290
    expect_line "Left out: 290 regions."
    expect_status 0 travert stats --all t.txt
    expect_equal "$(grep -c '^f[0-9]' stdout)" 300
}

test_runs_side_by_side() {
    mkdir one two
    echo "call r0 solve 0 900" | three_ranks
    mv t.txt one
    printf 'call r0 solve 0 600\ncall r1 solve 0 300\ncall r1 MPI_Recv 300 600\n' | three_ranks
    mv t.txt two
    expect_status 0 travert stats one/t.txt two/t.txt
    expect_line "one two"
    expect_line "Parallel efficiency 100.00 % 75.00 %"
    expect_line "Speed-up 1.00 1.50"
    expect_line "solve 900 ns 450 ns"
    expect_line "MPI_Recv - 300 ns"
    expect_status 0 travert stats --csv one/t.txt - <two/t.txt
    expect_equal "$(grep ^kind stdout)" kind,channel,name,container,peer,count,inclusive_ns,exclusive_ns,bytes,sum,run
    expect_line state,S,solve,,,1,900,900,,,one/t.txt
    expect_error 1 three.txt travert stats one/t.txt three.txt
    expect_equal "$(cat stdout)" ""
    expect_error 2 "standard input" travert stats - -
}

# The sample's two processes each copy on a device of their own; SQL puts the longer sum on device 0's stream 7.
test_a_stream_is_named_with_its_device() {
    need_shared
    need_feature sqlite
    need_feature pcre2
    expect_status 0 travert stats "$SHARED"/nsys/data/h100-2gpu-nccl.sqlite.gz
    expect_equal "$(sed -n 's/^Memcpy HtoD.* ms  *//p' stdout)" "GPU 0/stream 7"
}

test_launches_are_no_messages() {
    echo 'tdl 1; source text { } clock nanoseconds; link sent; link launched { launches: true }; record r { size: int; }
        on r { message sent from 0 to 1 at size arrival 9 size size; message launched from 0 to 2 at size arrival 9 size 50; }' >r.tdl
    printf '3\n4\n' >r.txt
    expect_status 0 travert stats --tdl r.tdl r.txt
    expect_contains stdout 'Messages: 2, with 7 B'
}

run_tests "$@"
