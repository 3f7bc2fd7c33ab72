"""Runs the Python that the README and the manual show. The snippets of a page share their names."""

import contextlib
import functools
import re
import runpy
from pathlib import Path

import dask.array
import distributed
import itk
import numpy as np
import pytest

PAGES = runpy.run_path(str(Path(__file__).parents[2] / "test/Documentation/snippets.py"))["find_snippets"]("python")


def needs_cuda(snippet):
    return bool(re.search(r"\b(tensor|torch|cupy)\b", snippet.code))


def compiled(page, snippet):
    return compile("\n" * (snippet.line - 1) + snippet.code, page, "exec")


@pytest.fixture
def given(tmp_path, monkeypatch, noise, best_device):
    """The names and files that the snippets take for granted."""
    monkeypatch.chdir(tmp_path)
    volume = noise((8, 16, 16))
    itk.imwrite(itk.image_from_array(volume), "head.nrrd")
    Path("kspace.hdr").write_text("# Dimensions\n16 16 1 2\n")
    np.ones((2, 16, 16), np.complex64).tofile("kspace.cfl")
    kernel = np.ones((3, 3, 3), np.float32)
    itk.AccelConfiguration.SetDevice(best_device)
    yield {
        "itk": itk,
        "array": noise((16, 16)),
        "image": itk.image_from_array(volume),
        "volume": volume,
        "kernel": kernel,
        "psf": kernel,
    }
    itk.AccelConfiguration.SetDevice("auto")


@pytest.fixture
def given_to_fft(given):
    return {"array": given["array"].astype(np.complex64)}


@pytest.fixture
def given_to_mmp(given):
    return {"image": itk.image_from_array(given["array"].astype(np.uint8))}


@pytest.fixture
def given_to_moments(given):
    return {"image": given["array"], "cm": (7, 8), "degree": 8, "radius": 7}


@pytest.fixture
def given_to_python(given, noise):
    dask.array.from_array(given["volume"], 8).to_zarr("in.zarr")
    with contextlib.ExitStack() as clients, pytest.MonkeyPatch.context() as patch:
        # Workers in this process start at once. test_dask.py has the real cluster.
        start = functools.partial(distributed.Client, processes=False, dashboard_address=None)
        patch.setattr("dask.distributed.Client", lambda **options: clients.enter_context(start(**options)))
        yield {"dask": dask, "kspace": noise((2, 16, 16), np.complex64), "maps": np.ones((2, 16, 16))}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_page(page, given, request):
    if (fixture := f"given_to_{page.stem.lower()}") in globals():
        given |= request.getfixturevalue(fixture)
    for snippet in PAGES[page]:
        code = compiled(page, snippet)
        if not needs_cuda(snippet):
            exec(code, given)


@pytest.mark.cuda
def test_snippets_with_tensors(given):
    import torch

    given |= {"torch": torch, "tensor": torch.rand(16, 16).cuda(), "batches": torch.rand(2, 16, 16).cuda()}
    for page, snippets in PAGES.items():
        for snippet in filter(needs_cuda, snippets):
            exec(compiled(page, snippet), given)
