"""Hand landmarks from a webcam, a video file or an image topic."""
