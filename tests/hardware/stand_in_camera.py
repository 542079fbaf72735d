"""A camera as its driver publishes it: distorted, noisy, in millimetres and BGR, with padded big-endian rows."""

import array

import cv2
import numpy as np
from sensor_msgs.msg import Image

from gh_core.ros.images import intrinsics_to_message
from gh_core.ros.messages import header
from gh_sim.rendering.renderer import pinhole

TINT = np.array([0.95, 0.88, 0.82], np.float32)


class Camera:
    def __init__(self, cell, focal_share, frame, min_depth=0.0):
        """The focal length is `focal_share` of the width."""
        width, height = cell.image_size
        self.lens = pinhole(width, height, focal_share * width)
        self._cell, self._frame, self._min_depth, self._random = cell, frame, min_depth, np.random.default_rng(0)
        # Drawing fresh noise for each frame would cost more than rendering it.
        self._noise = self._random.standard_normal((height + 60, width, 4), np.float32)
        self._rays = self._undistorted_pixels() if any(cell.distortion) else None

    def _undistorted_pixels(self):
        lens, cell = self.lens, self._cell
        matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
        pixels = np.stack(np.meshgrid(np.arange(lens.width), np.arange(lens.height)), axis=-1).astype(np.float32)
        model = cv2.fisheye if cell.distortion_model == "equidistant" else cv2
        points = model.undistortPoints(pixels.reshape(-1, 1, 2), matrix, np.array(cell.distortion), P=matrix)
        return points.reshape(pixels.shape)

    def messages(self, picture, stamp):
        """The camera_info, the depth and the colour."""
        depth, colour = np.nan_to_num(picture.depth), picture.colour
        if self._rays is not None:
            depth, colour = (cv2.remap(image, self._rays, None, cv2.INTER_NEAREST) for image in (depth, colour))
        noise = self._noise[self._random.integers(60) :][: self.lens.height]
        near = depth < self._min_depth  # There it breaks up: most is missing, and the rest is centimetres short.
        millimetres = np.where(near, 1000 * depth - 20 * np.abs(noise[..., 3]), 1000 * depth + 2 * noise[..., 3])
        millimetres = millimetres.clip(0).round() * (depth > 0) * (noise[::-1, :, 0] < np.where(near, -0.3, 2))
        colour = (colour * TINT + 4 * noise[..., :3]).clip(0, 255).astype(np.uint8)
        info = intrinsics_to_message(self.lens, stamp, self._frame)
        info.distortion_model, info.d = self._cell.distortion_model, list(self._cell.distortion)
        return (
            info,
            _image(millimetres.astype(">u2"), "16UC1", header(stamp, self._frame)),
            _image(colour[..., ::-1], "bgr8", header(stamp + 400_000, self._frame)),
        )


def _image(pixels, encoding, header):
    height, width = pixels.shape[:2]
    rows = np.pad(np.frombuffer(pixels.tobytes(), np.uint8).reshape(height, -1), ((0, 0), (0, 16)))
    message = Image(header=header, height=height, width=width, encoding=encoding, is_bigendian=1, step=rows.shape[1])
    message.data = array.array("B", rows.tobytes())
    return message
