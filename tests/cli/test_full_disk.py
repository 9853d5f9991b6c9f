"""A full disk costs no earlier result. The disk is a small tmpfs that only the test sees."""

import os
import subprocess

import pytest

PRIVATELY = ["unshare", "--map-root-user", "--mount"]
OUTPUTS = ("--stats s.json --record r.wsr --figure memory=m.svg --figure placement=p.csv "
           "--trace t.json")
PRELUDE = """
mount -t tmpfs -o size=8m results results && mount -t tmpfs -o size=8m scratch scratch || exit
export TMPDIR=$PWD/scratch LC_ALL=C
cd results
run() { "$WARPSCOPE" --batch --quiet --gpu tiny "$@"; }
contents() { find . ! -name filler | sort; find . -type f ! -name filler | sort | xargs cksum; }
leave() { cat /dev/zero >"$2/filler" 2>/dev/null; truncate -s "-$1" "$2/filler"; }
"""


@pytest.fixture
def on_small_disks(warpscope, two, tmp_path):
    if subprocess.run([*PRIVATELY, "mount", "-t", "tmpfs", "probe", tmp_path]).returncode:
        pytest.skip("needs user namespaces, to mount a small disk")
    (tmp_path / "results").mkdir()
    (tmp_path / "scratch").mkdir()

    def run(script):
        return subprocess.run(
            [*PRIVATELY, "sh", "-c", PRELUDE + script], cwd=tmp_path, capture_output=True,
            text=True, timeout=120, env={**os.environ, "WARPSCOPE": warpscope, "TWO": two})

    return run


@pytest.mark.parametrize("words, disk, room", [
    (f'{OUTPUTS} "$TWO"', ".", "0"),
    ('--stats s.json --record r.wsr --figure memory=m.svg "$TWO"', ".", "4K"),
    ('--stats s.csv "$TWO"', ".", "0"),
    ('--keep kept "$TWO"', ".", "0"),
    ('--trace-thread 1:0:0=thread.txt "$TWO"', ".", "4K"),
    ("--save-gpu saved.cfg", ".", "0"),
    *((f'{OUTPUTS} "$TWO"', "../scratch", room) for room in ("0", "8K", "32K")),
])
def test_earlier_outputs_stay(on_small_disks, words, disk, room):
    done = on_small_disks(f"""
        run {words} || exit
        before=$(contents)
        leave {room} {disk}
        run --set sm.count=3 {words}
        echo "status $?"
        test "$(contents)" = "$before" && echo kept
        ls -A ../scratch | grep -vx filler""")
    assert done.stdout == "status 121\nkept\n", done.stderr
    assert "No space left on device" in done.stderr or "disk is full" in done.stderr


def test_a_capture_stays_whole_wherever_the_room_ends(on_small_disks):
    """The second launch has no buffer, so neither launch file runs with the other's folder."""
    done = on_small_disks("""
        for room in 0 4K 8K 12K 16K 64K; do
            rm -f filler
            run --capture 1=c.launch "$TWO" || exit
            leave $room .
            run --capture 2=c.launch "$TWO"
            printf '%s ' $?
            run c.launch && ls -A | xargs
        done""")
    outcomes = done.stdout.splitlines()
    assert len(outcomes) == 6 and set(outcomes) == {
        "121 c.capture c.launch filler", "0 c.capture c.launch filler"}, done.stderr
