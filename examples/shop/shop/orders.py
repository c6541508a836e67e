from flask import Blueprint, request

from shop.cart import Cart
from shop.receipts import send_receipt

orders = Blueprint("orders", __name__)


@orders.post("/orders")
def place_order():
    cart = Cart(request.json["prices"], request.json["country"])
    amount = cart.total()
    send_receipt.delay(request.json["email"], amount)
    return {"amount": amount}
