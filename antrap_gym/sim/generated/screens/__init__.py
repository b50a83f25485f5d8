"""The screens of a generated app. Each builds its widgets from the app's `Schema`."""
