"""How a render lives in its process: signals, threads, forks and the terminal."""

import multiprocessing
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import kinora

ENDLESS = '#debug "begun\\n" #for (I, 0, 1e15) #end'
LONG_TRACE = """#debug "begun\\n"
light_source { <0, 9, 0> rgb 1 area_light 9*x, 9*z, 60, 60 jitter }
plane { y, -1 pigment { rgb 1 } } #for (I, 0, 99) sphere { <sin(I), 2 + cos(7*I), I/9>, 0.3 } #end
camera { aperture 0.1 blur_samples 999 variance 0 focal_point z }"""


def grey(shade):
    return int(kinora.Scene(text=f"background {{ rgb {shade} }}").frame(size=(4, 4)).pixels[0, 0, 0])


@pytest.mark.parametrize("text", [ENDLESS, LONG_TRACE], ids=["evaluating", "tracing"])
@pytest.mark.parametrize("call", ["frame(size=(2000, 2000))", "render('a.png', size=(2000, 2000))"])
def test_ctrl_c_interrupts_and_the_program_goes_on(text, call):
    program = f"""
import kinora, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    kinora.Scene(text={text!r}).{call}
except KeyboardInterrupt:
    print(kinora.Scene(text="#version 3.7;").frame(size=(3, 2)))
"""
    child = subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        assert child.stderr.readline() == "begun\n"
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=60)[0] == "<kinora.Picture 3x2>\n"
    finally:
        child.kill()


def test_other_threads_run_meanwhile():
    # The render ends only once another thread has run, and nothing in the callback gives up the GIL by itself.
    begun, answers = threading.Event(), []

    def progress(_share):
        begun.set()
        if answers:
            raise InterruptedError

    thread = threading.Thread(target=lambda: answers.append(begun.wait()))
    thread.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with pytest.raises(InterruptedError):
            kinora.Scene(text=ENDLESS).frame(progress=progress)
    finally:
        sys.setswitchinterval(interval)
    assert answers == [True]


def test_threads_and_forked_processes_render():
    assert grey(1) == 255
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(grey, [0, 1, 0.2, 1])) == [0, 255, 51, 255]
    with multiprocessing.get_context("fork").Pool(2) as processes:
        assert processes.map_async(grey, [0, 1]).get(60) == [0, 255]


def test_progress_rises_to_one():
    shares = []
    kinora.Scene(text="background { rgb clock }", duration=1).render("a.gif", size=(8, 8), progress=shares.append)
    assert shares[-1] == 1 and (np.diff(shares) >= 0).all()


@pytest.mark.parametrize(("progress", "is_shown"), [(True, True), (False, False), (None, False)])
def test_the_bar_stays_out_of_logs(progress, is_shown, capsys, monkeypatch):
    monkeypatch.setattr("kinora._listener._BAR_DELAY", 0)
    monkeypatch.delitem(sys.modules, "ipykernel", raising=False)
    kinora.Scene(text="background { rgb 0 }", duration=1).render("a.gif", size=(8, 8), progress=progress)
    assert ("/25 frames" in capsys.readouterr().err) == is_shown


def test_the_command_gives_its_status_without_loading_numpy():
    def run(*arguments):
        command = [sys.executable, "-X", "importtime", "-m", "kinora", *arguments]
        return subprocess.run(command, capture_output=True, text=True)

    version = run("--version")
    assert version.stdout == f"kinora {kinora.__version__}\n" and "numpy" not in version.stderr
    assert run("check", "missing.pov").returncode == 1
