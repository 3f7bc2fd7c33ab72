"""Find the edges of a DICOM series in 3-D, and write them as a mask that lies on the scan."""

import argparse
import sys
from pathlib import Path

import itk
import numpy as np


def find_slices(folder: Path, choice: int | None) -> list[str]:
    """Return the files of one series, in the order of their positions."""
    if not folder.is_dir():
        sys.exit(f"{folder} is not a folder.")
    finder = itk.GDCMSeriesFileNames.New(use_series_details=True, recursive=True)
    finder.SetDirectory(str(folder))
    series = {number: finder.GetFileNames(uid) for number, uid in enumerate(finder.GetSeriesUIDs(), 1)}
    if not series:
        sys.exit(f"{folder} holds no DICOM images.")
    if choice is None and len(series) == 1:
        choice = 1
    # itk.imread(folder) would take the first series, which is often the localiser.
    if choice not in series:
        listing = "".join(f"\n  {number}: {len(files)} files, such as {files[0]}" for number, files in series.items())
        sys.exit(f"Choose one of the series in {folder} with --series:{listing}")
    return list(series[choice])


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", help="such as edges.nii.gz")
    parser.add_argument("--series", type=int, help="its place in the list, if there are several")
    parser.add_argument("--sigma", type=float, default=1.0, help="in millimetres; 1 by default")
    parser.add_argument("--threshold", type=float, help="in grey values a pixel; 4%% of the scan's range by default")
    arguments = parser.parse_args(command_line)

    try:
        # Floats hold any rescaled values, for which ITK's Python may have no integer type.
        reader = itk.ImageSeriesReader[itk.Image[itk.F, 3]].New(
            file_names=find_slices(arguments.folder, arguments.series)
        )
        reader.Update()
        scan = reader.GetOutput()
        upper = arguments.threshold or 0.04 * float(np.ptp(itk.array_view_from_image(scan)))
        edges = itk.accel_canny_edge_detection_image_filter(
            scan, variance=arguments.sigma**2, lower_threshold=0.4 * upper, upper_threshold=upper
        )
        mask = edges.astype(itk.UC)
        itk.imwrite(mask, arguments.output, compression=True)
    except RuntimeError as error:
        sys.exit(str(error))
    print(f"{np.count_nonzero(mask)} of {mask.shape} voxels are edges.")


if __name__ == "__main__":
    main()
