import re
import shlex
import shutil


def test_the_examples_in_the_guide_run(root, cli, capsys, tmp_path, monkeypatch):
    shutil.copytree(root / "assets", tmp_path / "assets")
    monkeypatch.chdir(tmp_path)
    page, names = (root / "docs" / "training.md").read_text("utf-8"), {}
    for line in re.search(r"```sh\n(.*?)```", page, re.S)[1].splitlines():
        assert cli(*shlex.split(line)[1:]).code == 0
    for block in re.findall(r"```python\n(.*?)```", page, re.S):
        exec(block, names)
        assert capsys.readouterr().out.splitlines() == re.findall("^# (.*)", block, re.M)
