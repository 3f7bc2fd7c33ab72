"""Draws rate-distortion curves as SVG, a panel an image."""

import math
from html import escape

Point = tuple[float, float]
"""Bits per pixel, and PSNR."""
Curve = list[Point]

COLOURS = ("#d55e00", "#0072b2", "#009e73")
WIDTH, HEIGHT, MARGIN = 330, 220, 50


def _text(x: float, y: float, text: str, anchor: str = "middle", colour: str = "black") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}" fill="{colour}">{escape(text)}</text>'


def _ticks(low: float, high: float) -> list[float]:
    decade = 10 ** math.floor(math.log10((high - low) / 7))
    step = next(decade * factor for factor in (1, 2, 5, 10) if (high - low) / (decade * factor) <= 7)
    return [step * i for i in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _panel(name: str, curves: dict[str, Curve]) -> str:
    """The first curve sets the range of rates."""
    rates = _ticks(0, next(iter(curves.values()))[-1][0])
    shown = [quality for curve in curves.values() for rate, quality in curve if rate <= rates[-1]]
    qualities = _ticks(min(shown), max(filter(math.isfinite, shown)))

    def x(rate: float) -> float:
        return WIDTH * rate / rates[-1]

    def y(quality: float) -> float:
        return HEIGHT * (qualities[-1] - quality) / (qualities[-1] - qualities[0])

    parts = [_text(WIDTH / 2, -10, f"{name}: PSNR in dB"), _text(WIDTH / 2, HEIGHT + 32, "bits per pixel")]
    for rate in rates:
        parts += [f'<path d="M{x(rate):.1f} 0V{HEIGHT}" stroke="#ddd"/>', _text(x(rate), HEIGHT + 16, f"{rate:g}")]
    for tick in qualities:
        parts += [f'<path d="M0 {y(tick):.1f}H{WIDTH}" stroke="#ddd"/>', _text(-6, y(tick) + 4, f"{tick:g}", "end")]
    for row, ((codec, curve), colour) in enumerate(zip(curves.items(), COLOURS, strict=False)):
        points = [(f"{x(rate):.1f}", f"{y(quality):.1f}") for rate, quality in curve if math.isfinite(quality)]
        line = f'<polyline points="{" ".join(map(",".join, points))}" fill="none" stroke="{colour}" stroke-width="2"/>'
        dots = "".join(f'<circle cx="{left}" cy="{top}" r="3" fill="{colour}"/>' for left, top in points)
        parts.append(f'<svg width="{WIDTH}" height="{HEIGHT}">{line}{dots}</svg>')
        parts.append(_text(8, 16 + 15 * row, codec, "start", colour))
    return "\n".join(parts)


def draw(images: dict[str, dict[str, Curve]]) -> str:
    across, down = WIDTH + MARGIN + 20, HEIGHT + MARGIN + 25
    size = f'width="{2 * across}" height="{(len(images) + 1) // 2 * down}"'
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">']
    parts.append(f'<rect {size} fill="white"/>')
    for i, (name, curves) in enumerate(images.items()):
        parts.append(
            f'<g transform="translate({i % 2 * across + MARGIN} {i // 2 * down + 30})">{_panel(name, curves)}</g>'
        )
    return "\n".join([*parts, "</svg>\n"])
