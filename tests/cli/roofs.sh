#!/bin/sh
# travert roofs: listing and measuring.
. "$(dirname "$0")/harness.sh"

# The rows of a listing, without its two lines of titles and with single blanks.
rows() {
    sed '1,2d; s/  */ /g' "$1"
}

test_real_roofs_are_listed_per_thread() {
    need_shared
    for file in "$SHARED/carm/data/MN5_roofline.csv" "$SHARED/carm/data/2025/MN5_roofline.csv"; do
        awk -F, 'NR > 2 {
            key = "MN5 " $2 " " $3 " " $4 " " $5 ":" $6
            row[key] = sprintf("%.2f %.2f %.2f %.2f %.2f %s", $10 / $4, $12 / $4, $14 / $4, $16 / $4, $20 / $4, $1)
        } END { for (key in row) print key, row[key] }' "$file" | sort >expected
        expect_status 0 travert roofs "$file"
        rows stdout | sort >actual
        expect_same actual expected
    done
}

test_a_folder_of_results_is_searched() {
    mkdir -p 'results[1]/synthetic'
    cp "$DATA/carm/benchmarks.jsonl" 'results[1]/synthetic'
    expect_status 0 travert roofs 'results[1]' --isa avx512 --ratio 4:2
    expect_equal "$(rows stdout)" "synthetic avx512 dp 2 2:1 100.00 50.00 25.00 12.50 100.00 2026-01-01T00:00:00"
    expect_error 1 "the file has: synthetic" travert roofs 'results[1]' --machine other
}

test_a_broken_file_names_its_line() {
    sed '3s/}$//' "$DATA/carm/benchmarks.jsonl" >broken.jsonl
    expect_error 1 "broken.jsonl:3: " travert roofs broken.jsonl
    expect_error 1 "absent.csv" travert roofs absent.csv
}

# Only orders of magnitude are asserted: the machine may be busy.
test_measured_roofs_read_back() {
    for file in roofs.csv roofs.jsonl; do
        expect_status 0 travert roofs measure -o $file --machine here --isa scalar --precision dp \
            --ratio 1:0 --roof-threads 1
        rows stdout >measured
        expect_status 0 travert roofs $file
        rows stdout | paste -d ' ' measured - | awk '
            $1 $2 $3 $4 $5 != "herescalardp11:0" || $12 != $1 || $6 <= 0 || $9 <= 0 || $10 <= 0 { exit 1 }
            { for (i = 6; i <= 10; i++) if ($i > 1e4 || ($i - $(i + 11)) ^ 2 > 0.0002) exit 1 }
            END { exit NR != 1 }' || fail "measured $(cat measured), and read $(rows stdout)"
    done
}

test_impossible_measurements_are_refused() {
    expect_error 2 "nothing to measure" travert roofs measure -o roofs.csv --ratio 7:1
    expect_error 2 "this process may use" travert roofs measure -o roofs.csv --roof-threads 100000
    expect_error 2 "only letters" travert roofs measure -o roofs.csv --machine 'a,b'
    expect_absent roofs.csv
    expect_error 2 "ratio of loads to stores" travert roofs file --ratio 0:0
    expect_status 2 travert roofs
}

run_tests "$@"
