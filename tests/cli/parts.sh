#!/bin/sh
# cut, filter and merge.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

# text LINE...: a trace in the text form, with | for tabs.
text() {
    printf '%s\n' '# travert text 1' "$@" '#end' | tr '|' '\t'
}

# expect_events FILE LINE...: the events of a text, with | for tabs.
expect_events() {
    grep -v '^#' "$1" | tr '\t' '|' >actual
    shift
    printf '%s\n' "$@" >expected
    expect_same actual expected
}

# The records of a Paraver trace in order, one for each type and value.
records() {
    awk -F: '$1 == 2 { for (i = 7; i < NF; i += 2) print $1, $2, $3, $4, $5, $6, $i, $(i + 1) }
             $1 == 1 || $1 == 3' "$1" | LC_ALL=C sort
}

expect_same_records() {
    records "$1" >first.records
    records "$2" >second.records
    expect_same first.records second.records
}

test_adjacent_cuts_of_random_traces_add_up_and_merge() {
    check_parts.py cuts 0 12
}

test_filters_of_random_traces_partition_and_merge() {
    check_parts.py filters 0 21
}

test_a_cut_reopens_and_shares() {
    text '#1|counter|ops' '#2|gauge|watts' '100|t|00|sample|ops=5|watts=1.5' '100|t|01|push|s|outer' \
        '110|t|00|push|s|inner' '120|t|00|sample|watts+=1' '200|t|00|sample|ops=1000' '200|t|01|pop|s|inner' \
        '300|t|00|sample|ops=500' '300|t|01|pop|s|outer' >run.txt
    travert cut run.txt --begin 50ns --end 60% --to text >cut.txt
    expect_contains cut.txt "$(printf 'start=150\tend=220')"
    expect_events cut.txt '150|t|00|sample|ops=0|@continues|@edge' '150|t|01|sample|watts=2.5|@continues|@edge' \
        '150|t|02|push|s|outer|@continues|@edge' '150|t|03|push|s|inner|@continues|@edge' \
        '200|t|00|sample|ops=500|@edge' '200|t|01|pop|s|inner' \
        '220|t|00|sample|ops=100|@continues|@edge' '220|t|01|pop|s|outer|@continues|@edge'
}

test_a_cut_shares_the_counts_of_an_interval_and_keeps_it_outermost() {
    text '#1|counter|ops' '0|t|00|interval|s|inner|80' '0|t|01|interval|s|outer|100|ops=1000' >run.txt
    travert cut run.txt --end 30ns --to text >cut.txt
    expect_events cut.txt '0|t|00|interval|s|outer|30|ops=300|@edge' '0|t|01|interval|s|inner|30|@edge'
}

test_a_thread_outside_all_regions_keeps_its_row() {
    text '#1|state|s|priority=1|outside=running' '0|early|00|interval|s|a|10' '0|late|00|create' \
        '90|late|00|interval|s|a|100' '0|gone|00|interval|s|a|10' '10|gone|00|destroy' >run.txt
    travert cut run.txt --begin 40ns --end 60ns -o cut.prv
    expect_equal "$(grep -c '^1:.*:0:20:1$' cut.prv)" 2
    expect_lacks cut.row gone
}

test_a_cut_counts_the_messages_that_it_parts() {
    make_paje sorted 4 10 >run.paje
    expect_error 0 "8 messages cross" travert cut --strict run.paje --begin 160us --end 470us -o cut.prv
    expect_equal "$(grep -c '^3:' cut.prv)" 8
    expect_contains cut.prv ':310000_ns:'
    travert cut run.paje --begin 160us --end 470us --keep-origin -o late.prv
    expect_contains late.prv ':470000_ns:'
    expect_equal "$(grep -c '^1:.*:0:160000:2$' late.prv)" 4
}

test_wrong_requests_are_refused() {
    make_paje sorted 2 2 >run.paje
    expect_error 2 "with a unit" travert cut run.paje --begin 2
    expect_error 2 "with a unit" travert cut run.paje --end 101%
    expect_error 2 "after its beginning" travert cut run.paje --begin 2s --end 1s
    expect_error 2 "say what to keep" travert cut run.paje
    expect_error 0 "lasts only" travert cut run.paje --begin 2s -o empty.tvs
    expect_error 2 "duration" travert filter run.paje --where 'duraton > 1s'
    expect_error 2 "twice" travert filter run.paje --where 'size > 1' --where 'tag > 1'
    expect_error 2 "neither an input" travert merge run.paje --offset 2=1s
    expect_error 2 "only once" travert merge - -
}

test_a_filter_follows_crossed_regions_and_the_fields_of_a_receive() {
    text '0|a|00|push|s|x' '1|a|00|push|s|y' '2|a|00|pop|s|x' '30|a|00|pop|s|unknown' \
        '5|a|00|send|l|-|-|8|0|1|1' '6|a|00|send|l|-|-|9|0|1|1' \
        '7|b|00|receive|l|-|-|0|0|1|1|note=1' '40|b|00|receive|l|-|-|0|0|1|1|note=2' >run.txt
    travert filter run.txt --where 'duration > 10ns and container == "a"' --to text | cut -f 1-6 >long.txt
    expect_events long.txt '1|a|00|push|s|y' '6|a|00|message|l|-' '30|a|00|pop|s|unknown' '40|b|00|receive|l|-'
}

test_a_filter_between_pipes_never_pairs_wrongly() {
    make_paje sorted 2 20000 >run.paje
    printf '12 0.000010 2 1 7\n13 0.000020 2 1\n' >>run.paje
    # shellcheck disable=SC2002 # The input must be a pipe.
    cat run.paje | { travert filter --where 'value != "computing"' >piped.tvs 2>errors || true; }
    expect_contains errors "go back in time"
    travert filter run.paje --where 'value != "computing"' -o file.prv
    expect_equal "$(prv_audit.py totals file.prv | grep MPI_Send | cut -f 2)" 40001
}

# check_parts TRACE CONDITION: cuts and filters merge into the whole again.
check_parts() {
    travert convert "$1" -o whole.tvs
    travert convert whole.tvs -o whole.prv
    travert cut whole.tvs --end 37% -o 1.tvs
    travert cut whole.tvs --begin 37% --end 61% -o 2.tvs
    travert cut whole.tvs --begin 61% -o 3.tvs
    travert merge 3.tvs 1.tvs 2.tvs -o cuts.prv
    expect_same_records cuts.prv whole.prv
    travert filter whole.tvs --where "$2" -o 1.tvs
    travert filter whole.tvs --where "not ($2)" -o 2.tvs
    travert merge 2.tvs 1.tvs -o filters.prv
    expect_same_records filters.prv whole.prv
}

test_the_parts_of_real_traces_merge_into_the_whole() {
    need_shared
    need_feature otf2
    for trace in paje/data/starpu-poti.trace paje/data/generated/smpi-resources.trace \
        otf2/data/scorep7-mpi-papi/traces.otf2 otf2/data/scorep1-openmp-tasks/traces.otf2 \
        paraver/data/extrae-mpi-pi-2024/pi-2node.prv; do
        check_parts "$SHARED/$trace" 'duration > 50us'
    done
}

check_shards() {
    travert convert "$1" -o single.prv
    for shard in 0 1 2; do
        travert convert "$1" --shard $shard/3 -o $shard.tvs
    done
    travert merge 2.tvs 0.tvs 1.tvs -o merged.prv
    for suffix in prv pcf row; do
        expect_same merged.$suffix single.$suffix
    done
}

test_shards_merge_into_a_single_run_in_any_order() {
    need_feature otf2
    make_otf2 run 5 3 >totals
    check_shards run/traces.otf2
    need_shared
    check_shards "$SHARED/otf2/data/scorep8-mpi-thread-multiple/traces.otf2"
    check_shards "$SHARED/otf2/data/casita-rewritten/casita.otf2"
}

test_two_runs_of_one_program_stand_side_by_side() {
    make_paje sorted 2 10 >a.paje
    make_paje sorted 3 5 >b.paje
    expect_error 0 "kept apart" travert merge a.paje b.paje --offset b.paje=7us -o both.prv
    prv_audit.py check both.prv
    expect_contains both.prv ':2:2(1:1,1:1):3(1:1,1:1,1:1)'
    expect_equal "$(prv_audit.py totals both.prv | grep computing | cut -f 2,3)" "$(printf '35\t1750000')"
    expect_equal "$(awk -F: '$1 == 3 && $3 == $9 && $13 - $7 == 35000' both.prv | wc -l)" 35
    expect_contains both.prv ':2:1:1:62000:62000:'
    # The shorter one does not go on running.
    expect_equal "$(awk -F: '$1 == 1 && $3 == 2 && $8 == 1 && $7 > 507000' both.prv)" ""
}

# paraver STEM TYPE_LABEL FUNCTION_1 FUNCTION_2
paraver() {
    printf '%s\n' '#Paraver (01/01/2026 at 00:00):30_ns:1(1):1:1(1:1)' '1:1:1:1:1:0:30:1' \
        '2:1:1:1:1:10:1000:7:60000019:1' '2:1:1:1:1:20:60000019:0' >"$1.prv"
    printf '%s\n' STATES '1 Running' EVENT_TYPE "0 1000 $2" EVENT_TYPE '0 60000019 User function' VALUES \
        '0 End' "1 $3" "2 $4" >"$1.pcf"
}

test_clashing_paraver_numbers_are_replaced() {
    paraver a Iteration solve print
    paraver b Residual mesh solve
    expect_error 0 renumbered travert merge a.prv b.prv -o both.prv
    prv_audit.py check both.prv
    expect_contains both.prv ':2(1,1):2:1(1:1):1(1:2)'
    expect_contains both.prv '2:1:1:1:1:10:1000:7:60000019:1'
    expect_contains both.prv '2:2:2:1:1:10:1001:7:60000019:3'
    expect_equal "$(grep -c -e '1001  *Residual' -e '^3  *mesh' -e 'solve' both.pcf)" 3
}

test_a_hardware_counter_is_the_same_in_any_format() {
    make_prv run 2 1 >totals
    text '#1|counter|MEM_INST_RETIRED:ALL_LOADS|unit=#' '5|t|00|sample|MEM_INST_RETIRED:ALL_LOADS=123456789' >run.txt
    travert merge run.prv run.txt -o both.prv
    expect_contains both.prv ':5:44723342:123456789'
    expect_equal "$(grep -c ALL_LOADS both.pcf)" 1
}

test_inputs_are_aligned() {
    text '#1|trace|start=10|epoch=1000' '10|a|00|point|p|-|1' >a.txt
    text '#1|trace|start=20|epoch=1500' '25|b|00|point|p|-|2' >b.txt
    text '1700000000000000000|c|00|point|p|-|3' >c.txt
    for case in none:25 start:15 origin:525; do
        travert merge a.txt b.txt --align "${case%:*}" --to text >merged.txt
        expect_equal "$(awk -F'\t' '$7 == 2 { print $1 }' merged.txt)" "${case#*:}"
    done
    text '#1|trace|epoch=1699999999999999000' '10|a|00|point|p|-|1' >dated.txt
    expect_error 0 "aligned on their origins" travert merge dated.txt c.txt --to text
    expect_equal "$(awk -F'\t' '$7 == 3 { print $1 }' stdout)" 1000
    text '5|d|00|point|p|-|4' >d.txt
    expect_error 1 "d.txt does not record" travert merge a.txt d.txt --align origin -o out.tvs
}

test_many_inputs_need_few_descriptors() {
    for i in $(seq 100); do
        text '#1|container|meter' '#2|gauge|watts' "$i|meter|00|sample|watts=$i" >"$i.txt"
    done
    # shellcheck disable=SC3045 # Every shell at hand has ulimit -n.
    (ulimit -n 32 && travert merge ./*.txt --to text) >merged
    expect_equal "$(grep -v '^#' merged | cut -f 1 | tr '\n' ' ')" "$(seq 100 | tr '\n' ' ')"
    expect_equal "$(grep -c container merged)" 1
}

test_the_options_of_paravers_cutter() {
    need_feature xml
    make_prv run 4 10 >totals
    cat >cut.xml <<-'END'
		<config><cutter>
		  <by_time>1</by_time><minimum_time>100000</minimum_time><maximum_time>900000</maximum_time>
		  <tasks>1-2,4</tasks><original_time>1</original_time><break_states>1</break_states>
		</cutter></config>
	END
    travert cut run.prv --xml cut.xml -o cut.prv
    awk -F: '$1 == 1 && $4 != 3 && $7 > 100000 && $6 < 900000 {
        print $4, ($6 < 100000 ? 100000 : $6), ($7 > 900000 ? 900000 : $7), $8 }' run.prv | sort >expected
    awk -F: '$1 == 1 { print $4, $6, $7, $8 }' cut.prv | sort >actual
    expect_same actual expected
    expect_equal "$(awk -F: '$1 == 3 { print $4, $10 }' cut.prv | sort -u | tr '\n' ,)" "1 2,4 1,"
    sed 's|<by_time>1|<by_time>yes|' cut.xml >wrong.xml
    expect_error 1 "wrong.xml:2: <by_time>" travert cut run.prv --xml wrong.xml -o wrong.prv
    expect_error 1 "no <filter>" travert filter run.prv --xml cut.xml -o wrong.prv
}

test_the_options_of_paravers_filter() {
    need_feature xml
    make_prv run 4 10 >totals
    cat >filter.xml <<-'END'
		<config><filter>
		  <discard_communications>0</discard_communications><comms>8193</comms>
		  <states>Running<min_state_time>300000</min_state_time></states>
		  <types><type>44548973-44561246</type><type>50000001</type></types>
		</filter></config>
	END
    travert filter run.prv --xml filter.xml -o filtered.prv
    records run.prv | awk -F'[: ]' '$1 == 1 && $8 == 1 && $7 - $6 >= 300000 ||
        $1 == 2 && ($7 == 44548973 || $7 == 44561246 || $7 == 50000001)' >expected
    records filtered.prv >actual
    expect_same actual expected
}

run_tests "$@"
