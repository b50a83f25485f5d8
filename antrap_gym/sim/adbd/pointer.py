"""The overlay that Android draws while the setting `pointer_location` is on."""

from PIL import Image, ImageDraw

from antrap_gym.observations import Point


def draw(image: Image.Image, touch: Point | None) -> None:
    """Draw a bar of numbers along the top, and a cross through the last touch."""
    pen, (x, y) = ImageDraw.Draw(image), touch or (0, 0)
    if touch:
        pen.line((x, 0, x, image.height), fill="blue")
        pen.line((0, y, image.width, y), fill="blue")
    pen.rectangle((0, 0, image.width, 14), fill="silver")
    pen.text((2, 1), f"P: 0 / {int(bool(touch))}    X: {x:.1f}    Y: {y:.1f}", fill="black")
