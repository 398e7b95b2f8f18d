#include "workspace/bundled.h"

#include "workflow/setup.h"

#include <QDir>

namespace kiln {

std::map<std::string, std::string> Bundled::files() const {
    std::map<std::string, std::string> found;
    const std::filesystem::path own = source.toStdString();
    // An example has a folder to itself.
    const QFileInfo info(source);
    for (const QFileInfo& each : QFile::exists(projectFileFor(own).c_str())
                                     ? info.dir().entryInfoList(QDir::Files)
                                     : QFileInfoList{info}) {
        if (QFile file(each.filePath()); file.open(QIODevice::ReadOnly))
            found[each.fileName().toStdString()] = file.readAll().toStdString();
    }
    return found;
}

const std::vector<Bundled>& examples() {
    const auto example = [](const char* title, const char* name) {
        return Bundled{title, QString(":/examples/%1/%1.cl").arg(name)};
    };
    static const std::vector all{example("Square an array", "square"),
                                 example("Vector add", "vector-add"),
                                 example("Local ids in 2-D", "local-ids"),
                                 example("Matrix product", "matmul"),
                                 example("Reduction", "reduce"),
                                 example("Transpose", "transpose"),
                                 example("Histogram", "histogram"),
                                 example("Mandelbrot set", "mandelbrot"),
                                 example("Image blur", "blur"),
                                 example("Game of Life", "life"),
                                 example("Prefix sum", "prefix-sum"),
                                 example("N-body", "nbody"),
                                 example("Option pricing", "option-pricing"),
                                 example("Breadth-first search", "bfs"),
                                 example("Two queues", "overlap")};
    return all;
}

const std::vector<Bundled>& templates() {
    static const std::vector<Bundled> all{
        {"Element-wise Kernel", ":/templates/element-wise.cl"},
        {"2-D Kernel", ":/templates/two-dimensional.cl"},
        {"Kernel with Local Memory", ":/templates/local-memory.cl"},
        {"Image Filter", ":/templates/image-filter.cl"}};
    return all;
}

} // namespace kiln
