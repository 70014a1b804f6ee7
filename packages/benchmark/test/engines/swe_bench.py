"""Loads a data set and grades predictions with SWE-bench's own code. Only the container is replaced."""
import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from image import build
from swebench.harness.grading import get_eval_report
from swebench.harness.utils import load_swebench_dataset, make_test_spec

dataset, predictions, scratch = sys.argv[1:]
instances = {each["instance_id"]: each for each in load_swebench_dataset(dataset)}
context = Path(dataset).with_suffix(".images")


def grade(prediction):
    instance = instances[prediction["instance_id"]]
    prediction.setdefault("model_patch", instance["patch"])
    spec = make_test_spec(instance)
    assert f"--tag {spec.image} --file {spec.instance_id}.Dockerfile" in (context / "build.sh").read_text()
    image = build(context / f"{spec.instance_id}.Dockerfile", context, scratch)
    assert image.run(["git", "log", "--all", "--format=%H"]).stdout.split() == [instance["base_commit"]]
    image.path("patch.diff").write_text(prediction["model_patch"])
    image.path("eval.sh").write_text(spec.eval_script)
    assert image.run(["git", "apply", "/patch.diff"], cwd="/testbed").returncode == 0
    log = image.path("test_output.txt")
    log.write_text(image.run(["/bin/bash", "/eval.sh"]).stdout)
    return {**get_eval_report(spec, prediction, log, True)[spec.instance_id], "log": log.read_text()}


print(json.dumps(list(ThreadPoolExecutor(2).map(grade, json.loads(Path(predictions).read_text())))))
