import multiprocessing

import itk
import numpy as np
import pytest

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def in_fork(work):
    """Returns what the work returns or raises in a forked child."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)

    def report():
        try:
            sender.send(work())
        except RuntimeError as error:
            sender.send(error)

    child = context.Process(target=report)
    child.start()
    sender.close()
    try:
        assert receiver.poll(120), "The child hangs."
        outcome = receiver.recv()
        child.join(120)
        assert child.exitcode == 0
    finally:
        child.kill()
    return outcome


def double(array, device):
    return itk.accel_convolution_image_filter(array, kernel_image=[[2]], device=device)


def test_earlier_results_can_be_read_and_freed(device, noise):
    array = noise((1000, 1100))
    results = [double(array, device) for _ in range(3)]
    np.testing.assert_array_equal(in_fork(lambda: np.array(results.pop())), 2 * array)
    np.testing.assert_array_equal(results[-1], 2 * array)


def test_auto_still_works(device, noise):
    array = noise((1000, 1100))
    earlier = double(double(array, "itk"), device)
    np.testing.assert_array_equal(in_fork(lambda: np.array(double(earlier, "auto"))), 8 * array)


def test_named_device_says_to_spawn(device, noise):
    array = noise((8, 9))
    double(array, device)
    error = in_fork(lambda: double(array, device))
    assert isinstance(error, RuntimeError)
    assert "spawn" in str(error)
    np.testing.assert_array_equal(double(array, device), 2 * array)


@pytest.mark.cuda
def test_data_loader(noise):
    import torch

    arrays = [double(noise((500, 600)), "cuda") for _ in range(4)]
    loader = torch.utils.data.DataLoader(
        arrays,
        collate_fn=lambda batch: np.array(double(batch[0], "auto")),
        num_workers=2,
        multiprocessing_context="fork",
        timeout=120,
    )
    np.testing.assert_array_equal(list(loader), 2 * np.array(arrays))


def test_filter_without_a_stock_twin_says_to_spawn(noise):
    error = in_fork(lambda: itk.accel_local_binary_pattern_image_filter(noise((8, 9))))
    assert isinstance(error, RuntimeError)
    assert "spawn" in str(error)
