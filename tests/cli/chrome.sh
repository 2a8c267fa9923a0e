#!/bin/sh
# The JSON for Perfetto, read by Python and compared with pj_dump's output.
. "$(dirname "$0")/harness.sh"
. "$SOURCE/tests/cli/paje_helpers.sh"

has_slices_and_flows() {
    expect_status 0 travert convert -v "$1" -o out.json
    paje_audit.py chrome out.json "$2" "$3"
    perfetto_rules.py out.json >/dev/null
}

# events EXPRESSION: a Python expression of each event e in out.json, where it is true.
events() {
    python3 -c 'import json, sys
events = json.load(open("out.json", encoding="utf-8"))["traceEvents"]
print(*filter(None, (eval(sys.argv[1], {"e": e}) for e in events)))' "$1"
}

test_simgrids_states_and_messages_are_kept() {
    for_each_trace has_slices_and_flows "$DATA/paje"
    expect_contains stderr "10 links only describe the network"
}

test_real_states_and_messages_are_kept() {
    need_shared
    for name in starpu-cuda eztrace-collectives simgrid-3.20-actors java-2005 poti-containers; do
        trace=$SHARED/paje/data/$name.trace
        has_slices_and_flows "$trace" "$(dump_of "$trace")" "$(unit_of "$trace")"
    done
}

test_any_text_makes_valid_json() {
    printf 'push 1 S a q"\\\033\351</script>\npop 2 S a\n' | small_trace
    travert convert t.trace -o out.json
    expect_equal "$(events 'e["ph"] == "B" and ascii(e["name"])')" "'q\"\\\\\\x1b\\xe9</script>'"
}

test_gauges_points_and_bare_messages() {
    small_trace <<'END'
let 0.000001 V a 2.5
add 0.000002 V a 1
event 0.000003001 E b hello
send 0.000004 L 0 m a k
receive 0.000005 L 0 m b k
END
    travert convert t.trace -o out.json
    expect_equal "$(events 'e["ph"] == "C" and "%(name)s/%(id)s@%(ts)g" % e + "=%(value)g" % e["args"]')" \
        "Load/left@1=2.5 Load/left@2=3.5"
    expect_equal "$(events 'e["ph"] == "i" and "%(cat)s/%(name)s@%(ts)g" % e')" Mark/hello@3.001
    expect_equal "$(events 'e["ph"] in "BEsf" and "%(ph)s%(tid)d@%(ts)g" % e')" "B1@4 s1@4 E1@4 B2@5 f2@5 E2@5"
}

# expect_flows FLOW...: those of t.trace, in any order.
expect_flows() {
    expect_status 0 travert convert t.trace -o out.json
    perfetto_rules.py out.json >flows
    expect_equal "$(sort flows)" "$(printf '%s\n' "$@" | sort)"
}

test_every_flow_of_the_ring_can_be_drawn() {
    travert convert "$SOURCE/examples/ring.paje" -o out.json
    perfetto_rules.py out.json >flows
    expect_equal "$(grep -cE 'end@[0-9]+ > PMPI_(Waitall|Recv)@' flows)" 160
}

test_messages_of_no_duration_join_their_own_slices() {
    need_program python3
    cat >t.prv <<'END'
#Paraver (01/01/2026 at 10:00):9_ns:0:1:1(3:0)
1:0:1:1:1:0:9:1
1:0:1:1:2:0:9:1
1:0:1:1:3:0:9:1
3:0:1:1:3:2:2:0:1:1:2:2:2:1:0
3:0:1:1:2:2:2:0:1:1:1:2:2:1:0
3:0:1:1:1:2:2:0:1:1:3:2:2:1:0
3:0:1:1:2:2:2:0:1:1:2:2:2:1:0
END
    travert convert t.prv -o out.json
    perfetto_rules.py out.json >flows
    expect_equal "$(sort flows | xargs)" "1@1 > 1@3 1@2 > 1@1 1@2 > 1@2 1@3 > 1@2"
    small_trace <<'END'
push 1 S a wait
push 2 S b give
send 2 L 0 m b k
pop 2 S b
receive 2 L 0 m a k
pop 2 S a
push 2 S a next
pop 3 S a
END
    expect_flows "give@2 > wait@1"
}

test_messages_that_wait_for_each_other_are_all_drawn() {
    small_trace <<'END'
receive 2 L 0 m a k
send 2 L 0 m a j
receive 2 L 0 m b j
send 2 L 0 m b k
END
    expect_flows "(send)@1 > (receive)@2" "(send)@2 > (receive)@1"
}

test_a_message_that_arrives_before_it_leaves_is_drawn_and_counted() {
    small_trace <<'END'
push 0 S b work
receive 1 L 0 m b k
send 2 L 0 m a k
pop 3 S b
END
    expect_flows "(send)@1 > work@2"
    expect_contains stderr "1 messages arrive before they leave"
}

test_a_counter_becomes_its_running_total() {
    make_prv small 1 4 >/dev/null
    travert convert small.prv -o out.json
    type=$(awk '/ALL_LOADS/ { print $2 }' small.pcf)
    total=$(awk -F: -v type="$type" '$1 == 2 { for (i = 7; i < NF; i += 2) if ($i == type) sum += $(i + 1) }
        END { printf "%.0f", sum }' small.prv)
    totals=$(events 'e["ph"] == "C" and "ALL_LOADS" in e["name"] and e["args"]["value"]')
    expect_equal "${totals##* }" "$total"
}

test_an_empty_trace_is_valid() {
    bare_trace </dev/null
    travert convert t.trace -o out.json
    expect_equal "$(events 'e["ph"] != "M"')" ""
}

run_tests "$@"
