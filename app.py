from pages.ui.navigation import route

route()
