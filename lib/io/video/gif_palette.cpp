#include "io/video/gif_palette.hpp"

#include "io/video/libav.hpp"

#include <fmt/format.h>

namespace seedreel {
namespace {

constexpr std::string_view palette_failure = "cannot fit a GIF's palette";
/// The pixel format that libavfilter's palette filters take.
constexpr AVPixelFormat filter_format = AV_PIX_FMT_BGRA;
constexpr Size palette_size{16, 16};

} // namespace

/// A libavfilter graph that holds one filter, with a source for each of its inputs and a sink for its output.
class GifPalette::Graph {
public:
    Graph(const char* filter, const char* options, const std::vector<Size>& inputs) {
        graph_->nb_threads = 1;
        AVFilterContext* middle = add(filter, options);
        for (const Size size : inputs) {
            sources_.push_back(
                add("buffer", fmt::format("video_size={}x{}:pix_fmt=bgra:time_base=1/1:pixel_aspect=1/1",
                                          size.width, size.height)
                                  .c_str()));
            av::check(
                av::avfilter_link(sources_.back(), 0, middle, static_cast<unsigned>(sources_.size() - 1)),
                palette_failure);
        }
        sink_ = add("buffersink", nullptr);
        av::check(av::avfilter_link(middle, 0, sink_, 0), palette_failure);
        av::check(av::avfilter_graph_config(graph_.get(), nullptr), palette_failure);
    }

    /// Sends a frame to one of the filter's inputs. A null frame ends that input.
    void send(std::size_t input, AVFrame* frame) {
        av::check(av::av_buffersrc_add_frame_flags(sources_[input], frame, AV_BUFFERSRC_FLAG_PUSH),
                  palette_failure);
    }

    void send(ImageView image) {
        const av::FramePointer frame = av::make_frame(image.size(), filter_format);
        for (int y = 0; y < image.size().height; ++y) {
            auto* row = reinterpret_cast<Color*>(frame->data[0] + std::ptrdiff_t{y} * frame->linesize[0]);
            // A GIF's pixel is either clear or opaque.
            std::transform(image.at(0, y), image.at(image.size().width, y), row,
                           [](Color c) { return c.a < 128 ? transparent : Color{c.b, c.g, c.r, 255}; });
        }
        frame->pts = sent_++;
        send(0, frame.get());
    }

    AVFrame* receive() {
        av::av_frame_unref(result_.get());
        av::check(av::av_buffersink_get_frame(sink_, result_.get()), palette_failure);
        return result_.get();
    }

private:
    AVFilterContext* add(const char* filter, const char* options) {
        AVFilterContext* context = nullptr;
        const AVFilter* found = av::avfilter_get_by_name(filter);
        av::check(found != nullptr ? av::avfilter_graph_create_filter(&context, found, nullptr, options,
                                                                      nullptr, graph_.get())
                                   : AVERROR_FILTER_NOT_FOUND,
                  palette_failure);
        return context;
    }

    std::unique_ptr<AVFilterGraph, av::Freer<av::avfilter_graph_free>> graph_{
        av::allocated(av::avfilter_graph_alloc())};
    std::vector<AVFilterContext*> sources_;
    AVFilterContext* sink_ = nullptr;
    av::FramePointer result_{av::allocated(av::av_frame_alloc())};
    std::int64_t sent_ = 0;
};

GifPalette::GifPalette(Size size)
    : size_(size), graph_(std::make_unique<Graph>("palettegen", "reserve_transparent=1", std::vector{size})) {
}

GifPalette::~GifPalette() = default;

void GifPalette::add_sample(ImageView image) { graph_->send(image); }

void GifPalette::fit() {
    graph_->send(0, nullptr);
    AVFrame* palette = graph_->receive();
    palette->pts = 0;
    // An ordered dither does not change where the picture is static, which keeps the file small.
    auto mapper =
        std::make_unique<Graph>("paletteuse", "dither=bayer:bayer_scale=5", std::vector{size_, palette_size});
    mapper->send(1, palette);
    mapper->send(1, nullptr);
    graph_ = std::move(mapper);
}

AVFrame* GifPalette::map(ImageView image) {
    if (!std::exchange(is_fitted_, true)) {
        fit();
    }
    graph_->send(image);
    return graph_->receive();
}

} // namespace seedreel
