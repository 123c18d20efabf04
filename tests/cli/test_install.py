import json
import subprocess
from pathlib import Path

import pytest
from tools import PROGRAM, ROOT, dead_links, out, probe, write

BUILD = Path(PROGRAM).parent


def output(*command):
    return subprocess.check_output(command, text=True)


# One test, since both ways of installing write in the build's folder.
@pytest.mark.slow
def test_installing_and_packaging():
    output("cmake", "--install", BUILD, "--prefix", Path("prefix").resolve())
    assert json.loads(Path("prefix/share/seedreel/scene.schema.json").read_text()) == json.loads(out("schema"))
    assert "\\-\\-resume" in Path("prefix/share/man/man1/seedreel.1").read_text()

    assert dead_links(list(Path("prefix/share/doc/seedreel").glob("*.md"))) == []
    assert Path("prefix/share/zsh/site-functions/_seedreel").exists()
    output("cmake", "-S", ROOT / "tests/consumer", "-B", "consumer", "-G", "Ninja",
           f"-DCMAKE_PREFIX_PATH={Path('prefix').resolve()}")
    output("cmake", "--build", "consumer")
    assert len(probe("consumer/pipes.mp4")["frames"]) == 30

    output("cpack", "--config", BUILD / "CPackConfig.cmake", "-B", Path("package").resolve())
    package = next(Path("package").glob("*.deb"))
    depends = output("dpkg-deb", "--field", package, "Depends")
    assert all(name in depends for name in ("libosmesa6", "libavcodec", "libnoise"))
    contents = output("dpkg-deb", "--contents", package)
    for name in ("bin/seedreel", "man1/seedreel.1", "completions/seedreel", "share/zsh/vendor-completions/_seedreel",
                 "seedreel.fish", "batch.md"):
        assert f"/{name}\n" in contents


@pytest.mark.parametrize("words, expected", [
    ("ren", "render"), ("render pipes-b", "pipes-backlit pipes-boiler pipes-blue.toml"),
    ("check suite.toml --pr", "--prune"),
])
def test_bash_completes(words, expected):
    write("pipes-blue.toml", "")
    script = f"COMP_WORDS=(seedreel {words}); COMP_CWORD={len(words.split())}; _seedreel; echo ${{COMPREPLY[*]}}"
    assert output("bash", "-c", f". {write('completions', out('generate bash'))}; {script}").strip() == expected
