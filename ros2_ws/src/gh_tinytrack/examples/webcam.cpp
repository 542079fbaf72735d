// Tracks a webcam or a video, prints each frame's fingertips, and shows them unless --no-window is given.
//   tinytrack_webcam WEIGHTS [CAMERA_NUMBER | VIDEO] [--no-window]
#include <gh_tinytrack/tinytrack.h>

#include <cstdio>
#include <memory>
#include <opencv2/highgui.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/videoio.hpp>
#include <string>

namespace {

// Each tip inside its two-sigma ellipse: green when open, orange when pinched, grey when unsure.
void draw(cv::Mat& picture, const ghtt_hand& hand) {
  const cv::Scalar colour = hand.confidence < 0.5f ? cv::Scalar(150, 150, 150)
                            : hand.pinch > 0.5f    ? cv::Scalar(40, 110, 255)
                                                   : cv::Scalar(160, 220, 60);
  for (const int tip : {GHTT_THUMB_TIP, GHTT_INDEX_TIP}) {
    const ghtt_point& point = hand.points[tip];
    const cv::RotatedRect ellipse({point.x, point.y}, {4 * point.sigma_x, 4 * point.sigma_y}, 0);
    cv::ellipse(picture, ellipse, colour, 2, cv::LINE_AA);
  }
}

int fail(const char* thing, const char* cause) {
  std::fprintf(stderr, "%s: %s.\n", thing, cause);
  return 2;
}

}  // namespace

int main(int count, char** arguments) {
  const bool window = std::string(arguments[count - 1]) != "--no-window";
  if (!window) --count;
  if (count < 2 || count > 3) return fail("Usage", "tinytrack_webcam WEIGHTS [CAMERA_NUMBER | VIDEO] [--no-window]");

  ghtt_tracker* opened = nullptr;
  if (const ghtt_status status = ghtt_open(arguments[1], 0, &opened)) return fail(arguments[1], ghtt_status_text(status));
  const std::unique_ptr<ghtt_tracker, decltype(&ghtt_close)> tracker(opened, ghtt_close);

  const std::string source = count == 3 ? arguments[2] : "0";
  const bool number = source.size() == 1 && source[0] >= '0' && source[0] <= '9';
  cv::VideoCapture capture = number ? cv::VideoCapture(source[0] - '0') : cv::VideoCapture(source);
  if (!capture.isOpened()) return fail(source.c_str(), "no such camera or video");

  for (cv::Mat picture; capture.read(picture);) {
    const ghtt_frame frame{picture.data, picture.cols, picture.rows, static_cast<int32_t>(picture.step), GHTT_BGR};
    ghtt_hand hand;
    if (const ghtt_status status = ghtt_track(tracker.get(), &frame, &hand)) {
      return fail(source.c_str(), ghtt_status_text(status));
    }
    if (hand.found) {
      const ghtt_point &thumb = hand.points[GHTT_THUMB_TIP], &index = hand.points[GHTT_INDEX_TIP];
      std::printf("thumb %.1f %.1f  index %.1f %.1f  pinch %.2f\n", thumb.x, thumb.y, index.x, index.y, hand.pinch);
      draw(picture, hand);
    } else {
      std::puts("no hand");
    }
    if (!window) continue;
    cv::imshow("gh_tinytrack (Esc quits)", picture);
    if (cv::waitKey(1) == 27) break;
  }
}
