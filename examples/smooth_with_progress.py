"""Smooth an image file on the best device, with a progress bar."""

import argparse

import itk
from tqdm import tqdm


def main(command_line: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input")
    parser.add_argument("output")
    parser.add_argument("--sigma", type=float, default=1.0, help="in the image's physical units")
    arguments = parser.parse_args(command_line)

    gaussian = itk.AccelDiscreteGaussianImageFilter.New(itk.imread(arguments.input), sigma=arguments.sigma)
    with tqdm(total=100, desc="Smoothing") as bar:
        gaussian.AddObserver(itk.ProgressEvent(), lambda: bar.update(round(100 * gaussian.GetProgress()) - bar.n))
        gaussian.Update()
    itk.imwrite(gaussian.GetOutput(), arguments.output)
    print(f"Ran on {gaussian.GetLastDevice()}.")


if __name__ == "__main__":
    main()
