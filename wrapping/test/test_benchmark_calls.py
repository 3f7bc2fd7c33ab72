"""The calls that the benchmark report times."""

import importlib
import re
import sys
from pathlib import Path

import itk
import pytest

sys.path.append(str(Path(__file__).resolve().parents[2] / "benchmarks"))
python_calls = importlib.import_module("report.python_calls")
RUNS = {row.run.workload: row.run for row in importlib.import_module("report.families.python").ROWS}


def test_every_maker_has_a_row():
    assert [each for each in python_calls.MAKERS if not any(re.fullmatch(each, workload) for workload in RUNS)] == []


@pytest.mark.parametrize("workload", RUNS)
def test_call_runs_on_the_device(workload, best_device):
    call = python_calls.call_for(workload, tuple(min(length, 32) for length in RUNS[workload].size))
    itk.AccelConfiguration.ResetStatistics()
    result = call.function()(call.image, device=best_device, **call.options)
    assert result.any()
    assert (
        itk.AccelConfiguration.GetStatistics().bytes_uploaded + itk.AccelConfiguration.GetStatistics().kernel_launches
        > 0
    )
