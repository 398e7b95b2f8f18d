#include "launch/formbuilder.h"

#include "data/text.h"

namespace kiln {
namespace {

using Kind = FormRow::Kind;
using StepList = std::vector<Step>;

/// An action for each kind of step that can go at the end of a list.
std::vector<FormAction> additions(FormBuilder& form, const Lens<StepList>& list) {
    std::vector<FormAction> actions;
    const auto offer = [&](const QString& text, const Step& step) {
        actions.push_back({text, [=](Project& project) { list(project).push_back(step); }});
    };
    for (const Kernel& kernel : form.setup().analysis.kernels)
        offer(QObject::tr("Add Launch of %1").arg(qs(kernel.name)), {LaunchStep{kernel.name}});
    if (const auto& buffers = form.project().buffers; !buffers.empty()) {
        offer(QObject::tr("Add Copy"), {CopyStep{buffers.back().name, buffers.front().name}});
        offer(QObject::tr("Add Fill"), {FillStep{buffers.back().name, {{"0"}}}});
        offer(QObject::tr("Add Swap"), {SwapStep{buffers.front().name, buffers.back().name}});
        offer(QObject::tr("Add Upload"), {WriteStep{buffers.front().name}});
        offer(QObject::tr("Add Download"), {ReadStep{buffers.back().name}});
    }
    return actions;
}

std::vector<FormAction> rearrangements(FormBuilder& form, const Lens<StepList>& list,
                                       std::size_t index) {
    const StepList& steps = form.read(list);
    const auto at = [index](StepList& all) {
        return all.begin() + static_cast<std::ptrdiff_t>(index);
    };
    std::vector<FormAction> actions;
    const auto offer = [&](const QString& text, const std::function<void(StepList&)>& change) {
        actions.push_back({text, [=](Project& project) { change(list(project)); }});
    };
    if (index > 0)
        offer(QObject::tr("Move Up"), [=](StepList& all) { std::iter_swap(at(all), at(all) - 1); });
    if (index + 1 < steps.size())
        offer(QObject::tr("Move Down"),
              [=](StepList& all) { std::iter_swap(at(all), at(all) + 1); });
    offer(QObject::tr("Repeat This Step"),
          [=](StepList& all) { *at(all) = {RepeatStep{.count = {"10"}, .steps = {*at(all)}}}; });
    if (index > 0 && std::holds_alternative<RepeatStep>(steps[index - 1].action)) {
        offer(QObject::tr("Move Into the Repeat Above"), [=](StepList& all) {
            std::get<RepeatStep>(all[index - 1].action).steps.push_back(*at(all));
            all.erase(at(all));
        });
    }
    if (std::holds_alternative<RepeatStep>(steps[index].action)) {
        offer(QObject::tr("Run Its Steps Once"), [=](StepList& all) {
            const StepList inner = std::get<RepeatStep>(at(all)->action).steps;
            all.insert(all.erase(at(all)), inner.begin(), inner.end());
        });
    }
    actions.push_back(removal(list, index));
    return actions;
}

void addList(FormBuilder& form, const Lens<StepList>& list, const FieldPath& path,
             const QString& numbering);

/// Adds the rows that belong to one kind of step.
struct StepRows {
    FormBuilder& form;
    Lens<decltype(Step::action)> action;
    FieldPath path;
    bool unfolded;

    void operator()(const LaunchStep& /*step*/) const {
        addLaunch(form, caseOf<LaunchStep>(action), path, false, unfolded);
    }
    void operator()(const WriteStep& /*step*/) const {
        form.pickBuffer(path / "write", QObject::tr("Buffer"),
                        caseOf<WriteStep>(action) / &WriteStep::buffer);
    }
    void operator()(const ReadStep& /*step*/) const {
        form.pickBuffer(path / "read", QObject::tr("Buffer"),
                        caseOf<ReadStep>(action) / &ReadStep::buffer);
    }

    void operator()(const CopyStep& /*step*/) const {
        form.pickBuffer(path / "copy", QObject::tr("From"),
                        caseOf<CopyStep>(action) / &CopyStep::from);
        form.pickBuffer(path / "to", QObject::tr("To"), caseOf<CopyStep>(action) / &CopyStep::to);
    }

    void operator()(const FillStep& /*step*/) const {
        form.pickBuffer(path / "fill", QObject::tr("Buffer"),
                        caseOf<FillStep>(action) / &FillStep::buffer);
        form.text(path / "value", QObject::tr("Value"), caseOf<FillStep>(action) / &FillStep::value,
                  "0");
    }

    void operator()(const SwapStep& /*step*/) const {
        form.pickBuffer(path / "swap", QObject::tr("Buffer"),
                        caseOf<SwapStep>(action) / &SwapStep::one);
        form.pickBuffer(path / "swap" / std::size_t{1}, QObject::tr("With"),
                        caseOf<SwapStep>(action) / &SwapStep::other);
    }

    void operator()(const RepeatStep& step) const {
        const auto repeat = caseOf<RepeatStep>(action);
        form.text(path / "repeat",
                  step.until.empty() ? QObject::tr("Rounds") : QObject::tr("At most"),
                  repeat / &RepeatStep::count);
        form.text(path / "index", QObject::tr("Index"), repeat / &RepeatStep::index,
                  QObject::tr("a name for the round, from 0"));
        FormRow& until =
            form.pick(path / "until", QObject::tr("Stop when"), repeat / &RepeatStep::until,
                      namesOf(form.project().buffers), QObject::tr("all rounds are done"));
        until.write = [repeat, write = until.write](Project& project, const QString& text) {
            write(project, text);
            RepeatStep& changed = repeat(project);
            if (changed.until.empty() || changed.equals.text.empty())
                changed.equals = {changed.until.empty() ? "" : "0"};
        };
        if (!step.until.empty())
            form.text(path / "until" / "equals", QObject::tr("starts with"),
                      repeat / &RepeatStep::equals);
    }
};

void addStep(FormBuilder& form, const Lens<StepList>& list, std::size_t index,
             const FieldPath& path, const QString& number) {
    const auto lens = itemOf(list, index);
    const Step step = form.read(lens);
    const std::array titles{QString(),
                            QObject::tr("Copy"),
                            QObject::tr("Fill"),
                            QObject::tr("Swap"),
                            QObject::tr("Upload"),
                            QObject::tr("Download"),
                            QObject::tr("Repeat")};
    const auto* launch = std::get_if<LaunchStep>(&step.action);
    const bool repeats = std::holds_alternative<RepeatStep>(step.action);
    const bool swaps = std::holds_alternative<SwapStep>(step.action);
    const auto inner = caseOf<RepeatStep>(lens / &Step::action) / &RepeatStep::steps;

    FormRow& heading =
        form.add(Kind::Heading, path,
                 launch != nullptr ? qs(launch->kernel) : titles.at(step.action.index()));
    heading.hint = QObject::tr("step %1").arg(number);
    if (repeats)
        heading.actions = additions(form, inner);
    std::ranges::move(rearrangements(form, list, index), std::back_inserter(heading.actions));
    const bool unfolded = !swaps && form.offerMore("step " + number);
    std::visit(StepRows{form, lens / &Step::action, path, unfolded}, step.action);

    if (!swaps && (!form.project().queues.empty() || !step.queue.empty()))
        form.pick(path / "queue", QObject::tr("Queue"), lens / &Step::queue,
                  namesOf(form.project().queues), QObject::tr("the default"));
    if (!repeats && (unfolded || !step.name.empty()))
        form.text(path / "name", QObject::tr("Step name"), lens / &Step::name,
                  QObject::tr("for later steps to wait for"));
    if (!repeats && (unfolded || !step.after.empty()))
        form.text(path / "after", QObject::tr("Waits for"), lens / &Step::after,
                  QObject::tr("only what its buffers need"));
    if (repeats) {
        form.indent(1);
        addList(form, inner, path / "steps", number + ".");
        form.indent(-1);
    }
}

void addList(FormBuilder& form, const Lens<StepList>& list, const FieldPath& path,
             const QString& numbering) {
    for (std::size_t index = 0; index < form.read(list).size(); ++index)
        addStep(form, list, index, path / index, numbering + QString::number(index + 1));
}

} // namespace

void addSteps(FormBuilder& form) {
    const auto list = FormBuilder::root() / &Project::steps;
    form.add(Kind::Section, {"steps"}, QObject::tr("Steps")).actions = additions(form, list);
    addList(form, list, {"steps"}, {});
}

void addQueues(FormBuilder& form) {
    const auto list = FormBuilder::root() / &Project::queues;
    const auto moveSteps = [](Project& project, const std::string& from, const std::string& to) {
        forEachStep(project.steps, [&](Step& step, const FieldPath&) {
            step.queue = step.queue == from ? to : step.queue;
        });
    };
    FormRow& section = form.add(Kind::Section, {"queues"}, QObject::tr("Queues"));
    section.hint = form.project().queues.empty() ? QObject::tr("one, in order") : QString();
    section.actions = {{QObject::tr("Add Queue"), [](Project& project) {
                            std::string name = "a";
                            while (findNamed(project.queues, name) != nullptr)
                                ++name.front();
                            project.queues.push_back({name});
                        }}};
    for (std::size_t index = 0; index < form.project().queues.size(); ++index) {
        const auto queue = itemOf(list, index);
        const std::string name = form.read(queue).name;
        const FieldPath path{"queues", name};
        form.add(Kind::Heading, path, qs(name)).actions = {
            {QObject::tr("Remove"), [=](Project& project) {
                 removal(list, index).apply(project);
                 moveSteps(project, name, "");
             }}};
        if (form.offerMore(QString("queue %1").arg(index))) {
            form.name(path / "name", name).write = [=](Project& project, const QString& text) {
                if (const std::string wanted = text.trimmed().toStdString();
                    !wanted.empty() && findNamed(project.queues, wanted) == nullptr)
                    moveSteps(project, name, queue(project).name = wanted);
            };
        }
        form.pick(path / "device", QObject::tr("Device"), queue / &QueueSpec::device,
                  {"other", "cpu", "gpu"}, QObject::tr("the chosen one"))
            .tip =
            QObject::tr("Another device of the chosen one's platform, which shares its context");
        form.check(path / "out_of_order", QObject::tr("Out of order"),
                   queue / &QueueSpec::outOfOrder);
    }
}

} // namespace kiln
