CREATE DATABASE shop;
USE shop;
CREATE TABLE products (id INT PRIMARY KEY, shelf INT, price INT, name TEXT, KEY (shelf));
INSERT INTO products SELECT seq, seq % 40, seq * 37 % 500, SHA1(seq) FROM seq_1_to_4000;
CREATE TABLE orders (id INT AUTO_INCREMENT PRIMARY KEY, product INT);
