"""JPEG pictures: the console's small preview going out, and compressed topics coming in."""

from typing import cast

import cv2
import numpy as np

from gh_core.errors import GhostHandsError
from gh_perception.hands.frames import Picture

PREVIEW_SIDE = 320


def encode_preview(picture: Picture) -> bytes:
    height, width = picture.shape[:2]
    scale = min(1.0, PREVIEW_SIDE / width, 2 * PREVIEW_SIDE / height)
    small = cv2.resize(picture, (max(1, round(width * scale)), max(1, round(height * scale))))
    _, jpeg = cv2.imencode(".jpg", cv2.cvtColor(small, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 75])
    return jpeg.tobytes()


def decode_picture(data: bytes) -> Picture:
    try:
        bgr = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        bgr = None
    if bgr is None:
        raise GhostHandsError("Cannot decode a compressed image; publish JPEG or PNG.")
    return cast(Picture, cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
