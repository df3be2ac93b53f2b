CREATE OR ALTER PROCEDURE dbo.archive @before DATE, @moved INT OUTPUT
AS
BEGIN
    SET NOCOUNT ON
    DECLARE @batch INT = 1
    WHILE @batch > 0
    BEGIN
        BEGIN TRY
            BEGIN TRANSACTION
            DELETE TOP (100)
            FROM [orders]
            OUTPUT deleted.* INTO #old
            WHERE placed < @before
            SET @batch = @@ROWCOUNT
            IF @batch = 0 PRINT N'done' ELSE SET @moved += @batch
            COMMIT;
        END TRY
        BEGIN CATCH
            IF XACT_STATE() <> 0
                ROLLBACK;
            THROW;
        END CATCH
    END
END
GO

CREATE TRIGGER counted ON orders AFTER INSERT
AS
    IF EXISTS (SELECT 1 FROM inserted WHERE placed IS NULL)
    BEGIN
        UPDATE totals SET undated = undated + 1
    END
GO

DECLARE @moved INT = 0
IF OBJECT_ID('orders') IS NOT NULL EXEC dbo.archive '2020-01-01', @moved OUTPUT
GO
