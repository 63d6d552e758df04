<?php
// Every page of the shop. The folder that holds this copy says which one it is.
$id = (int) ($_GET['id'] ?? 1);
$query = [
    'health' => 'SELECT 1',
    'product' => "SELECT * FROM products WHERE id = $id",
    'catalogue' => "SELECT * FROM products WHERE shelf = $id % 40 ORDER BY price LIMIT 50",
    'search' => "SELECT * FROM products WHERE name LIKE '%$id%' LIMIT 50",
    'checkout' => "INSERT INTO orders (product) VALUES ($id) RETURNING id",
][basename(__DIR__)];
$database = new mysqli('localhost', 'shop', '', 'shop', 0, getenv('SOCKET'));
foreach ($database->query($query) as $row) {
    echo '<p>', htmlspecialchars(implode(' ', $row)), "</p>\n";
}
usleep(1000 * ($id % 40)); // a real page also waits for other services
