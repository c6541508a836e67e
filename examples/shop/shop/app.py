from flask import Flask

from shop.orders import orders


def main():
    app = Flask(__name__)
    app.register_blueprint(orders, url_prefix="/api")
    app.run()
