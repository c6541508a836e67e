import smtplib

from celery import shared_task


@shared_task
def send_receipt(address, amount):
    deliver_mail(address, f"You paid {amount}.")


def deliver_mail(address, text):
    with smtplib.SMTP("localhost") as server:
        server.sendmail("shop@example.test", address, text)
