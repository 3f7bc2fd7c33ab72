"""Reconstruct a Cartesian multi-coil scan in an ISMRMRD file, and write its magnitude. Needs the package ismrmrd.

To try it:
    ismrmrd_generate_cartesian_shepp_logan --acceleration 2 --calibration-width 24 --output scan.h5
    python reconstruct_ismrmrd.py scan.h5 scan.nii.gz
"""

import argparse

import ismrmrd
import itk
import numpy as np

METHODS = {
    "rss": "accel_root_sum_of_squares_reconstruction_image_filter",
    "sense": "accel_sense_reconstruction_image_filter",
    "tv": "accel_total_variation_reconstruction_image_filter",
}
# A file may hold many images, which these counters tell apart.
COUNTERS = ("slice", "contrast", "phase", "repetition", "set")
NOT_IMAGING = (
    ismrmrd.ACQ_IS_NOISE_MEASUREMENT,
    ismrmrd.ACQ_IS_NAVIGATION_DATA,
    ismrmrd.ACQ_IS_PHASECORR_DATA,
    ismrmrd.ACQ_IS_DUMMYSCAN_DATA,
    ismrmrd.ACQ_IS_RTFEEDBACK_DATA,
    ismrmrd.ACQ_IS_HPFEEDBACK_DATA,
    ismrmrd.ACQ_IS_SURFACECOILCORRECTIONSCAN_DATA,
)
# In other modes the calibration is a scan of its own, whose contrast may not be the image's.
SHARED_CALIBRATION = (ismrmrd.xsd.calibrationModeType.EMBEDDED, ismrmrd.xsd.calibrationModeType.INTERLEAVED)

Lines = list[ismrmrd.Acquisition]


def zyx(lengths: ismrmrd.xsd.matrixSizeType | ismrmrd.xsd.fieldOfViewMm) -> np.ndarray:
    return np.array([lengths.z, lengths.y, lengths.x])


def counters_of(index: ismrmrd.EncodingCounters | argparse.Namespace) -> list[int]:
    return [getattr(index, counter) for counter in COUNTERS]


def choose_lines(lines: Lines, encoding: ismrmrd.xsd.encodingType, wanted: argparse.Namespace) -> tuple[Lines, Lines]:
    """Return the lines of one image, and those of its separate calibration scan, if there is one."""
    is_shared = encoding.parallelImaging and encoding.parallelImaging.calibrationMode in SHARED_CALIBRATION
    imaging, calibration = [], []
    for line in lines:
        if line.encoding_space_ref != 0 or line.idx.slice != wanted.slice or any(map(line.is_flag_set, NOT_IMAGING)):
            continue
        is_both = line.is_flag_set(ismrmrd.ACQ_IS_PARALLEL_CALIBRATION_AND_IMAGING)
        calibrates = not is_shared and (is_both or line.is_flag_set(ismrmrd.ACQ_IS_PARALLEL_CALIBRATION))
        if calibrates:
            calibration.append(line)
        if (is_both or not calibrates) and counters_of(line.idx) == counters_of(wanted):
            imaging.append(line)
    # A slice is often calibrated only once, for all its images.
    own = [line for line in calibration if counters_of(line.idx) == counters_of(wanted)]
    return imaging, own or [line for line in calibration if counters_of(line.idx) == counters_of(calibration[0].idx)]


def sort_into_kspace(lines: Lines, encoding: ismrmrd.xsd.encodingType) -> np.ndarray:
    """Return coils x (z x) y x x, with the zero frequency in the middle, and the mean of lines that were repeated."""
    shape = zyx(encoding.encodedSpace.matrixSize)
    limits = encoding.encodingLimits.kspace_encoding_step_2, encoding.encodingLimits.kspace_encoding_step_1
    z_shift, y_shift = (size // 2 - limit.center if limit else 0 for size, limit in zip(shape, limits, strict=False))
    sums = np.zeros((lines[0].active_channels, *shape), np.complex64)
    counts = np.zeros(shape, np.float32)
    for line in lines:
        samples = np.arange(line.discard_pre, line.number_of_samples - line.discard_post)
        z, y = line.idx.kspace_encode_step_2 + z_shift, line.idx.kspace_encode_step_1 + y_shift
        x = samples + shape[2] // 2 - line.center_sample
        if line.is_flag_set(ismrmrd.ACQ_IS_REVERSE):
            raise SystemExit("The scan has reversed lines, as EPI does. Correct and regrid them first.")
        if not (0 <= z < shape[0] and 0 <= y < shape[1] and x[0] >= 0 and x[-1] < shape[2]):
            raise SystemExit(f"Acquisition {line.scan_counter} lies outside the header's encoded matrix.")
        sums[:, z, y, x] += line.data[:, samples]
        counts[z, y, x] += 1
    sums /= np.maximum(counts, 1)
    return sums[:, 0] if shape[0] == 1 else sums


def crop_oversampling(volume: np.ndarray, encoding: ismrmrd.xsd.encodingType) -> itk.Image:
    """Return the part of a volume that lies in the field of view, as an image with its spacing."""
    spacing = zyx(encoding.encodedSpace.fieldOfView_mm) / volume.shape
    sizes = np.clip(np.rint(zyx(encoding.reconSpace.fieldOfView_mm) / spacing), 1, volume.shape).astype(int)
    starts = np.array(volume.shape) // 2 - sizes // 2
    image = itk.accel.image_view_from_array(volume[tuple(map(slice, starts, starts + sizes))])
    image.SetSpacing(spacing[::-1].tolist())
    return image


def place_in_patient(image: itk.Image, line: ismrmrd.Acquisition) -> None:
    """ISMRMRD and ITK both have DICOM's patient axes. A line's position is that of the middle pixel."""
    direction = np.array([line.read_dir, line.phase_dir, line.slice_dir], float).T
    # Simulated scans have no directions.
    if direction.any():
        image.SetDirection(direction)
    middle = image.TransformIndexToPhysicalPoint([length // 2 for length in image.shape[::-1]])
    image.SetOrigin(np.subtract(line.position, middle))


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("--method", choices=METHODS, default="sense")
    for counter in COUNTERS:
        parser.add_argument(f"--{counter}", type=int, default=0)
    arguments = parser.parse_args(command_line)

    with ismrmrd.File(arguments.input, "r") as file:
        encoding = file["dataset"].header.encoding[0]
        if encoding.trajectory != ismrmrd.xsd.trajectoryType.CARTESIAN:
            raise SystemExit(f"The trajectory is {encoding.trajectory.value}, and only Cartesian ones are supported.")
        lines, calibration = choose_lines(file["dataset"].acquisitions, encoding, arguments)
    if not lines:
        raise SystemExit(f"The file has no lines with this {', '.join(COUNTERS)}.")

    # The coils are an array's first axis, and so ITK's last, where the filters expect them.
    options = {}
    if calibration and arguments.method != "rss":
        options["sensitivity_maps"] = itk.accel_coil_sensitivity_image_filter(sort_into_kspace(calibration, encoding))
    result = getattr(itk, METHODS[arguments.method])(sort_into_kspace(lines, encoding), **options)
    image = crop_oversampling(np.abs(result).reshape(zyx(encoding.encodedSpace.matrixSize)), encoding)
    place_in_patient(image, lines[0])
    itk.imwrite(image, arguments.output)


if __name__ == "__main__":
    main()
