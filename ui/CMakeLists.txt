highwater_headers(hw_widget_headers
  USES hw_model_headers Qt6::Widgets
  HEADERS <QApplication> <QBoxLayout> <QComboBox> <QDialog> <QJsonArray> <QJsonDocument> <QLabel> <QLineEdit> <QMenu>
    <QPainter> <QPushButton> <QRegularExpression> <QTimer> table/data_table.h)

set(shared theme frame table widgets charts)
highwater_library(hw_widgets ${shared} HOT HEADERS hw_widget_headers USES hw_report Qt6::Svg)
if(HIGHWATER_QT_CHARTS)
  file(GLOB sources CONFIGURE_DEPENDS charts/qt_charts/*)
  target_sources(hw_widgets PRIVATE ${sources})
  target_link_libraries(hw_widgets PRIVATE Qt6::Charts)
else()
  target_compile_definitions(hw_widgets PUBLIC HIGHWATER_WITHOUT_QT_CHARTS)
endif()

file(GLOB pages CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
list(REMOVE_ITEM pages ${shared} CMakeLists.txt)
highwater_library(hw_pages ${pages} HEADERS hw_widget_headers USES hw_widgets hw_systems)
