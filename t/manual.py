"""Prints parts of a Markdown page: manual.py PAGE LANGUAGE INDEX [JOB].

That is the INDEXth fenced block in LANGUAGE or, with JOB, the commands of that job of a workflow.
"""
import pathlib
import re
import sys

import yaml

page, language, index, *job = sys.argv[1:]
blocks = re.findall(rf"^```{language}\n(.*?)^```$", pathlib.Path(page).read_text(), re.M | re.S)
block = blocks[int(index)]
if job:
    workflow = yaml.safe_load(block)
    steps = workflow.get("jobs", workflow)[job[0]]
    commands = steps.get("script") or [step["run"] for step in steps["steps"] if "run" in step]
    block = "".join(command + "\n" for command in commands)
sys.stdout.write(block)
