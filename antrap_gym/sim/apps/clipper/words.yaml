# Things that people copy. Each gets a drawn code.
clips:
  - "Parcel {code} is at the depot"
  - "Booking reference {code}"
  - "Voucher {code}, valid until June"
  - "Guest network key: {code}"
  - "Repair ticket {code}"
  - "Seat swap, quote {code}"
  - "Library card {code}"
  - "Meter serial {code}"
  - "Claim number {code}, still open"
  - "example.com/join/{code}"
  - "Bike frame stamp {code}"
  - "Cloakroom tag {code}"
