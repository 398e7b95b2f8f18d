#include "theme/style.h"

#include "theme/icons.h"

#include <QPainter>
#include <QStyleOption>
#include <QTabBar>

namespace kiln {
namespace {

constexpr int controlPadding = 10;

void drawBox(QPainter* painter, const QRect& rect, const QColor& fill,
             const QColor& outline = Qt::transparent, qreal radius = 5) {
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(outline);
    painter->setBrush(fill);
    painter->drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
    painter->restore();
}

void drawIcon(QPainter* painter, const QIcon& picture, const QRect& around, int side,
              bool enabled = true) {
    picture.paint(painter,
                  QStyle::alignedRect(Qt::LeftToRight, Qt::AlignCenter, {side, side}, around),
                  Qt::AlignCenter, enabled ? QIcon::Normal : QIcon::Disabled);
}

bool is(const QStyleOption* option, QStyle::State flags) {
    return (option->state & flags) == flags;
}

bool isPrimary(const QStyleOption* option, const QWidget* widget) {
    return widget != nullptr && is(option, QStyle::State_Enabled) &&
           widget->property(Style::primaryProperty).toBool();
}

void drawButton(const QStyleOption* option, QPainter* painter, const QWidget* widget, bool flat) {
    const Colors& theme = colors();
    const bool active = is(option, QStyle::State_Enabled | QStyle::State_MouseOver) ||
                        is(option, QStyle::State_Sunken);
    // A tab bar's scroll buttons lie over its tabs.
    if (widget != nullptr && qobject_cast<const QTabBar*>(widget->parent()) != nullptr)
        painter->fillRect(option->rect, theme.window);
    QColor fill = flat ? Qt::transparent : theme.field;
    if (isPrimary(option, widget))
        fill = active ? blend(theme.accent, theme.text, 0.85F) : theme.accent;
    else if (is(option, QStyle::State_On))
        fill = theme.selection;
    else if (active)
        fill = theme.hover;
    const QColor outline = flat || isPrimary(option, widget) ? Qt::transparent : theme.border;
    drawBox(painter, option->rect, fill,
            is(option, QStyle::State_HasFocus | QStyle::State_KeyboardFocusChange) ? theme.note
                                                                                   : outline);
}

void drawTab(const QStyleOption* option, QPainter* painter) {
    const QRect rect = option->rect;
    if (is(option, QStyle::State_Selected)) {
        painter->fillRect(rect, colors().panel);
        painter->fillRect(rect.left(), rect.top(), rect.width(), 2, colors().accent);
    } else if (is(option, QStyle::State_MouseOver)) {
        painter->fillRect(rect, colors().hover);
    }
}

void drawRule(QPainter* painter, const QRect& rect, Qt::Edge edge) {
    painter->fillRect(edge == Qt::BottomEdge ? QRect(rect.left(), rect.bottom(), rect.width(), 1)
                                             : QRect(rect.right(), rect.top(), 1, rect.height()),
                      colors().border);
}

} // namespace

void Style::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                          const QWidget* widget) const {
    const Colors& theme = colors();
    switch (element) {
    case PE_PanelButtonCommand:
        return drawButton(option, painter, widget, false);
    case PE_PanelButtonTool:
        return drawButton(option, painter, widget, true);
    case PE_PanelLineEdit:
        if (const auto* frame = qstyleoption_cast<const QStyleOptionFrame*>(option);
            frame != nullptr && frame->lineWidth > 0)
            drawBox(painter, option->rect, theme.field,
                    is(option, State_HasFocus) ? theme.note : theme.border);
        return;
    case PE_IndicatorCheckBox:
        drawBox(painter, option->rect, is(option, State_On) ? theme.accent : theme.field,
                is(option, State_HasFocus) ? theme.note : theme.dim, 3);
        if (is(option, State_On))
            drawIcon(painter, icon("check", &Colors::onAccent), option->rect, 12);
        return;
    case PE_IndicatorRadioButton:
        drawBox(painter, option->rect, theme.field,
                is(option, State_HasFocus) ? theme.note : theme.dim, option->rect.height() / 2.0);
        if (is(option, State_On))
            drawBox(painter, option->rect.adjusted(3, 3, -3, -3), theme.accent, theme.accent,
                    option->rect.height() / 2.0 - 3);
        return;
    case PE_IndicatorTabClose:
        if (is(option, State_Raised))
            drawBox(painter, option->rect, theme.hover);
        return drawIcon(painter, icon("close", &Colors::dim), option->rect, 14);
    case PE_IndicatorBranch:
        if (is(option, State_Children))
            drawIcon(painter, icon(is(option, State_Open) ? "down" : "right", &Colors::dim),
                     option->rect, 12);
        return;
    case PE_IndicatorDockWidgetResizeHandle:
        return painter->fillRect(option->rect, theme.border);
    case PE_IndicatorToolBarSeparator:
        return painter->fillRect(option->rect.center().x(), option->rect.top() + 6, 1,
                                 option->rect.height() - 12, theme.border);
    case PE_PanelMenu:
        return drawBox(painter, option->rect, theme.panel, blend(theme.dim, theme.panel, 0.5F), 0);
    case PE_FrameFocusRect:
        if (is(option, State_KeyboardFocusChange) &&
            (widget == nullptr || !widget->inherits("QAbstractButton")))
            drawBox(painter, option->rect, Qt::transparent, theme.note, 3);
        return;
    case PE_FrameMenu:
    case PE_FrameTabBarBase:
    case PE_FrameTabWidget:
    case PE_FrameStatusBarItem:
        return;
    default:
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    }
}

void Style::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                        const QWidget* widget) const {
    switch (element) {
    case CE_TabBarTabShape:
        return drawTab(option, painter);
    case CE_ToolBar:
        return drawRule(painter, option->rect, Qt::BottomEdge);
    case CE_Splitter:
        return painter->fillRect(option->rect, colors().border);
    case CE_MenuBarEmptyArea:
        return painter->fillRect(option->rect, colors().window);
    case CE_MenuBarItem:
        painter->fillRect(option->rect, colors().window);
        if (is(option, State_Selected))
            drawBox(painter, option->rect, colors().hover);
        // NOLINTNEXTLINE(bugprone-parent-virtual-call): Fusion's would draw over it.
        return QCommonStyle::drawControl(element, option, painter, widget);
    case CE_HeaderSection:
    case CE_HeaderEmptyArea:
        painter->fillRect(option->rect, colors().panel);
        return drawRule(painter, option->rect, Qt::BottomEdge);
    case CE_ToolButtonLabel:
        if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
            button != nullptr && button->toolButtonStyle == Qt::ToolButtonTextBesideIcon) {
            QStyleOptionToolButton label = *button;
            label.rect.adjust(4, 0, 0, 0);
            if (isPrimary(option, widget))
                label.palette.setColor(QPalette::ButtonText, colors().onAccent);
            return QProxyStyle::drawControl(element, &label, painter, widget);
        }
        [[fallthrough]];
    default:
        QProxyStyle::drawControl(element, option, painter, widget);
    }
}

void Style::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                               QPainter* painter, const QWidget* widget) const {
    const Colors& theme = colors();
    if (control == CC_ComboBox) {
        drawBox(painter, option->rect,
                is(option, State_Enabled | State_MouseOver) ? blend(theme.hover, theme.field, 0.4F)
                                                            : theme.field,
                is(option, State_HasFocus) ? theme.note : theme.border);
        drawIcon(painter, icon("down", &Colors::dim),
                 subControlRect(control, option, SC_ComboBoxArrow, widget), 13,
                 is(option, State_Enabled));
    } else if (control == CC_ScrollBar) {
        painter->fillRect(option->rect, theme.panel);
        const QRect handle =
            subControlRect(control, option, SC_ScrollBarSlider, widget).adjusted(2, 2, -2, -2);
        if (const auto* bar = qstyleoption_cast<const QStyleOptionSlider*>(option);
            bar != nullptr && bar->maximum > bar->minimum)
            drawBox(painter, handle,
                    blend(theme.dim, theme.panel, is(option, State_MouseOver) ? 0.7F : 0.4F),
                    Qt::transparent, 3);
    } else if (control == CC_Slider) {
        const QRect handle = subControlRect(control, option, SC_SliderHandle, widget);
        const QRect groove(option->rect.left(), handle.center().y() - 1, option->rect.width(), 4);
        drawBox(painter, groove, theme.border, Qt::transparent, 2);
        drawBox(painter, alignedRect(Qt::LeftToRight, Qt::AlignCenter, {14, 14}, handle),
                theme.accent, is(option, State_HasFocus) ? theme.note : theme.accent, 7);
    } else if (const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
               control == CC_ToolButton && button != nullptr) {
        QStyleOptionToolButton plain = *button;
        plain.features &= ~QStyleOptionToolButton::HasMenu;
        plain.state = (plain.state | State_Raised) & ~State_AutoRaise;
        QProxyStyle::drawComplexControl(control, &plain, painter, widget);
    } else {
        QProxyStyle::drawComplexControl(control, option, painter, widget);
    }
}

int Style::pixelMetric(PixelMetric metric, const QStyleOption* option,
                       const QWidget* widget) const {
    switch (metric) {
    case PM_DockWidgetSeparatorExtent:
    case PM_SplitterWidth:
        return 1;
    case PM_ScrollBarExtent:
        return 11;
    case PM_ListViewIconSize:
        return 16;
    case PM_ToolBarItemSpacing:
    case PM_ToolBarItemMargin:
        return 4;
    case PM_TabBarBaseOverlap:
    case PM_TabBarTabOverlap:
    case PM_TabBarTabShiftVertical:
    case PM_ButtonShiftHorizontal:
    case PM_ButtonShiftVertical:
        return 0;
    default:
        return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

int Style::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                     QStyleHintReturn* data) const {
    switch (hint) {
    case SH_ComboBox_Popup:
    case SH_ComboBox_AllowWheelScrolling:
    case SH_UnderlineShortcut:
    case SH_EtchDisabledText:
    case SH_DialogButtonBox_ButtonsHaveIcons:
        return 0;
    default:
        return QProxyStyle::styleHint(hint, option, widget, data);
    }
}

QSize Style::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                              const QWidget* widget) const {
    QSize wanted = QProxyStyle::sizeFromContents(type, option, size, widget);
    const int height = option->fontMetrics.height() + controlPadding;
    const auto* button = qstyleoption_cast<const QStyleOptionToolButton*>(option);
    if (type == CT_LineEdit || type == CT_ComboBox || type == CT_PushButton)
        wanted.setHeight(height);
    else if (button != nullptr)
        wanted = {std::max(height, wanted.width() +
                                       (button->toolButtonStyle == Qt::ToolButtonIconOnly ? 0 : 6)),
                  height};
    else if (type == CT_TabBarTab)
        wanted = {wanted.width() + 4, height + 4};
    else if (type == CT_ItemViewItem || type == CT_MenuItem)
        wanted.rheight() += type == CT_MenuItem ? 2 : 6;
    return wanted;
}

} // namespace kiln
