CREATE TABLE stock (item INT PRIMARY KEY, amount INT);
DROP PROCEDURE IF EXISTS restock;

DELIMITER $$
CREATE DEFINER = 'clerk'@'localhost' PROCEDURE restock(IN least INT, OUT orders INT)
    COMMENT 'Fills the shop\'s shelves'
BEGIN
    DECLARE done, current_item INT DEFAULT 0;
    DECLARE items CURSOR FOR SELECT item FROM stock WHERE amount < least;
    DECLARE CONTINUE HANDLER FOR NOT FOUND BEGIN SET done = 1; END;
    SET orders = 0;
    OPEN items;
    each_item:LOOP
        FETCH items INTO current_item;
        # The handler's flag is set after the last row.
        IF done THEN
            LEAVE each_item;
        ELSEIF current_item > 100 THEN
            REPEAT
                SET orders = orders + IF(current_item % 2, 1, 2);
            UNTIL orders > 5 END REPEAT;
        END IF;
        WHILE orders < 3 DO
            UPDATE stock SET amount = amount + 10 WHERE item = current_item;
            SET orders = orders + 1;
        END WHILE;
    END LOOP each_item;
    CLOSE items;
END$$

DELIMITER //
CREATE TRIGGER never_negative BEFORE UPDATE ON stock FOR EACH ROW
BEGIN
    CASE
        WHEN NEW.amount < 0 THEN SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'negative';
        ELSE SET @checked = @checked + 1;
    END CASE;
END //
DELIMITER ;
