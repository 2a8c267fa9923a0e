#!/bin/sh
# The command, its server and Paraver's launcher. The page itself is tested in tests/browser.
# shellcheck source=tests/cli/harness.sh
. "$(dirname "$0")/harness.sh"

ROOFS=$SOURCE/examples/example-roofs.csv
LAUNCHER=$SOURCE/src/view/Paraver_CARM.py

copy_trace() {
    cp "$DATA"/carm/tiny.p* "$DATA"/carm/Region_tiny* .
}

# start COMMAND...: leaves its output in `served`, and sets `server` and `address`.
start() {
    need_feature microhttpd
    need_program python3
    copy_trace
    : >served
    "$@" >served 2>complaints &
    server=$!
    trap 'kill "$server"' EXIT
    until address=$(grep -a '^http:' served); do
        kill -0 "$server" || fail "the server ended: $(cat complaints)"
        sleep 0.05
    done
    port=${address#http://127.0.0.1:} port=${port%%/*}
}

stop() {
    trap - EXIT
    kill "$server"
    wait "$server" || fail "the server ended badly: $(cat complaints)"
}

# expect_answer STATUS METHOD TARGET [HEADER...]: leaves the body in `answer`.
expect_answer() {
    wanted=$1
    shift
    ask_view.py "$address" "$@" >answer
    [ "$(head -n 1 answer)" = "$wanted" ] || fail "$*: not $wanted but $(head -c 200 answer)"
}

exported() {
    find . -name 'carm_*' | sort | xargs
}

test_listens_on_loopback_only() {
    [ -r /proc/net/tcp ] || skip "there is no /proc/net/tcp"
    start travert view tiny.prv
    sockets=$(cat /proc/net/tcp* | awk -v port="$(printf ':%04X$' "$port")" '$2 ~ port && $4 == "0A" { print $2 }')
    expect_equal "${sockets%:*}" "$(python3 -c 'import sys; print("%08X" % int.from_bytes(b"\x7f\0\0\1", sys.byteorder))')"
    stop
}

test_every_route_needs_the_token_and_our_host_and_origin() {
    start travert view tiny.prv
    for route in 'GET /?' 'GET /bursts?' 'GET /sync?' 'GET /figures?begin=0&end=9&' \
        'GET /spot?begin=0&end=9&first=0&count=1&' 'GET /picture?begin=0&end=9&first=0&count=1&layer=0&columns=9&bands=1&' \
        'POST /export?metrics=1&roof=0&mask=0&'; do
        method=${route% *} target=${route#* }
        expect_answer 403 "$method" "$target"
        expect_answer 403 "$method" "${target}token=0123456789abcdef0123456789abcdef"
        expect_answer 403 "$method" "${target}token=TOKEN" Host:foreign.example:PORT
        expect_answer 403 "$method" "${target}token=TOKEN" Origin:http://foreign.example
        expect_lacks answer tiny
        expect_equal "$(exported)" ''
        expect_answer 200 "$method" "${target}token=TOKEN" Host:localhost:PORT Origin:http://localhost:PORT
    done
    stop
}

test_an_export_succeeds_when_nobody_reads_its_paths() {
    need_feature microhttpd
    need_program python3
    copy_trace
    mkfifo pipe
    travert view tiny.prv >pipe 2>complaints &
    server=$!
    trap 'kill "$server"; wait "$server" || true' EXIT
    read -r address <pipe
    expect_answer 200 POST '/export?metrics=1&roof=0&mask=0&token=TOKEN'
    expect_equal "$(exported)" ./carm_gflops.csv
}

test_each_run_has_its_own_token() {
    start travert view tiny.prv
    first=$address
    stop
    start travert view tiny.prv --port "$port"
    expect_equal "${address%=*}" "${first%=*}"
    expect_answer 403 GET "/?token=${first#*=}"
    expect_error 1 "cannot listen on 127.0.0.1:$port" travert view tiny.prv --port "$port"
    stop
}

test_writes_only_the_fixed_names() {
    start travert view tiny.prv --roofs "$ROOFS" -d out
    expect_answer 404 GET '/tiny.prv?token=TOKEN'
    expect_answer 404 GET '/export?token=TOKEN&metrics=1&roof=0&mask=0'
    for query in 'metrics=../x&roof=0&mask=0' 'metrics=512&roof=0&mask=0' 'metrics=0&roof=0&mask=0' \
        'metrics=1&roof=3&mask=0' 'metrics=1&roof=-1&mask=0' 'metrics=1&roof=0&mask=1' 'metrics=1'; do
        expect_answer 400 POST "/export?token=TOKEN&$query"
    done
    expect_answer 200 POST '/export?token=TOKEN&metrics=8&roof=2&mask=0&name=x.csv&folder=..'
    stop
    expect_equal "$(find out -type f | sort | xargs)" 'out/carm_roofs.csv out/carm_roofs.legend.csv'
    expect_equal "$(sed 1d served | xargs)" "$(pwd -P)/out/carm_roofs.csv $(pwd -P)/out/carm_roofs.legend.csv"
    travert carm tiny.prv --roofs "$ROOFS" --isa avx512 -d batch
    expect_same out/carm_roofs.csv batch/carm_roofs.csv
}

test_a_failed_export_says_why_and_the_server_goes_on() {
    mkdir carm_gflops.csv
    start travert view tiny.prv
    expect_answer 500 POST '/export?token=TOKEN&metrics=3&roof=0&mask=0'
    expect_contains answer carm_gflops.csv
    expect_absent carm_ai.csv
    expect_answer 200 POST '/export?token=TOKEN&metrics=2&roof=0&mask=0'
    stop
}

test_the_single_file_is_repeatable_and_names_no_other_site() {
    copy_trace
    travert view tiny.prv --roofs "$ROOFS" --html one.html --threads 1
    travert view tiny.prv --roofs "$ROOFS" --html - --threads 3 >two.html
    expect_same one.html two.html
    expect_equal "$(grep -Eo 'https?://[a-z0-9.]*' one.html)" http://www.w3.org
    expect_equal "$(exported)" ''
}

test_a_label_cannot_end_its_script() {
    copy_trace
    echo '1 "</script><script>lost()</script><!--" 0,0,255' >Region_tiny.legend.csv
    travert view tiny.prv --window Region_tiny.csv --html page.html
    expect_contains page.html 'lost()'
    expect_lacks page.html '<script>lost'
    expect_lacks page.html '<!--'
}

test_refusals_leave_no_file() {
    copy_trace
    expect_error 2 'does not go with --port' travert view tiny.prv --html page.html --port 8000
    expect_error 2 'not a port' travert view tiny.prv --port 65536
    expect_error 1 'absent.prv' travert view absent.prv --html page.html
    expect_error 1 'tiny.prv' travert view tiny.prv --html tiny.prv
    expect_same tiny.prv "$DATA/carm/tiny.prv"
    expect_absent page.html
    has_feature microhttpd || expect_error 1 'without libmicrohttpd' travert view tiny.prv
}

test_a_trace_without_counters_gets_the_overview_alone() {
    start travert view "$SOURCE/examples/ring.paje"
    expect_answer 200 GET '/?token=TOKEN'
    expect_lacks answer 'id="outline"'
    expect_answer 404 GET '/bursts?token=TOKEN'
    expect_answer 404 POST '/export?token=TOKEN&metrics=1&roof=0&mask=0'
    for query in 'begin=5&end=5&first=0&count=1&layer=0&columns=9' 'begin=41090000&end=41090009&first=0&count=1&layer=0&columns=9' \
        'begin=0&end=9&first=7&count=2&layer=0&columns=9' 'begin=0&end=9&first=0&count=1&layer=2&columns=9' \
        'begin=0&end=9&first=0&count=1&layer=0&columns=0' 'begin=0&end=9'; do
        expect_answer 400 GET "/picture?token=TOKEN&bands=8&$query"
    done
    stop
    expect_equal "$(cat complaints)" ''
    expect_error 1 FLOP travert view "$SOURCE/examples/ring.paje" --roofs "$ROOFS" --html page.html
    expect_absent page.html
}

test_a_pipe_gives_both_views_and_each_repair_counts_once() {
    copy_trace
    travert dump tiny.prv | sed 's/\treset\tRegion\t-/\tpop\tRegion\tRegion 3/' >open.txt
    travert stats open.txt 2>wanted >/dev/null
    expect_contains wanted warning
    travert view --by Region --html page.html <open.txt 2>said
    expect_contains page.html 'id="outline"'
    expect_equal "$(grep -cFxf wanted said)" "$(grep -c . wanted)"
}

test_the_single_file_holds_many_bursts_only_when_asked() {
    make_prv long 16 5000 >/dev/null
    travert view long.prv --html small.html 2>said
    expect_contains said '--roofline includes them'
    expect_lacks small.html 'class="block"'
    travert view long.prv --html large.html --roofline
    expect_contains large.html 'class="block"'
}

test_the_launcher_tells_its_version() {
    need_program python3
    version=$(travert --version | awk 'NR == 1 { print $2 }')
    expect_equal "$("$LAUNCHER" --version)" "Paraver_CARM version $version"
    expect_equal "$("$LAUNCHER" -v)" "Paraver_CARM version $version"
}

# Paraver's pop-up opens at the first bar, and only one full bar closes it for good.
expect_progress() {
    head -n 1 "$1" | tr '\r' '\n' | grep . >bars
    expect_equal "$(grep -Evc '^\[[# ]{30}\] [0-9]+\.[0-9]%$' bars)" 0
    expect_equal "$(head -n 1 bars)" "[$(printf '%30s' '')] 0.0%"
    expect_equal "$(tail -n 1 bars)" '[##############################] 100.0%'
    expect_equal "$(tr '\r' '\n' <"$1" | grep -c '100\.0%')" 1
}

test_the_launcher_speaks_with_paraver() {
    export TRAVERT_ROOFS="$ROOFS"
    start "$LAUNCHER" --color_csv --mask_csv -ac --min_dur 2.5 --csv Region_tiny.csv tiny.prv
    expect_answer 200 GET '/?token=TOKEN'
    expect_contains answer '"mask":true,"accumulate":true,"minimumDuration":2500'
    expect_answer 200 POST '/export?token=TOKEN&metrics=488&roof=0&mask=1'
    stop
    expect_progress served
    for name in rel_dram rel_l1 rel_l2 rel_l3 roofs; do
        echo "PARAVER_PROTOCOL open_csv $(pwd -P)/carm_$name.csv"
        echo "$(pwd -P)/carm_$name.csv"
    done >wanted
    sed 1,2d served >announced
    expect_same announced wanted
}

test_the_launcher_takes_an_empty_window() {
    start "$LAUNCHER" --mask_csv --csv '' tiny.prv
    stop
}

test_a_failure_closes_the_pop_up_too() {
    need_feature microhttpd
    need_program python3
    expect_error 1 absent.prv "$LAUNCHER" absent.prv
    expect_progress stdout
}

run_tests "$@"
